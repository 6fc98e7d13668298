# One target a folder, named after it: core/model is core_model.

# Adds each folder that matches a pattern and has a CMakeLists.txt.
function(benchwatch_add_folders)
  foreach(pattern ${ARGN})
    file(GLOB lists CONFIGURE_DEPENDS ${pattern}/CMakeLists.txt)
    foreach(list ${lists})
      cmake_path(GET list PARENT_PATH folder)
      add_subdirectory(${folder})
    endforeach()
  endforeach()
endfunction()

# Sets `variable` to a generated file that includes all the other arguments.
# Clang's analyzer follows includes only from a file named UnifiedSource*.
function(benchwatch_unify variable name)
  list(TRANSFORM ARGN REPLACE "(.+)" "#include \"\\1\"")
  list(JOIN ARGN "\n" includes)
  set(unit ${CMAKE_CURRENT_BINARY_DIR}/UnifiedSource-${name}.cc)
  file(CONFIGURE OUTPUT ${unit} CONTENT "${includes}\n" @ONLY)
  set(${variable} ${unit} PARENT_SCOPE)
endfunction()

# Sets `target` and `sources` for the current folder and its subfolders, without
# its main.cc.
#
# Most of a file's build time goes into protobuf's and gRPC's headers, so a
# folder is compiled as one unit, and its file-local names must differ.
macro(_benchwatch_read_folder)
  file(RELATIVE_PATH target ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  string(REPLACE "/" "_" target ${target})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  if(BENCHWATCH_UNIFIED)
    benchwatch_unify(sources ${target} ${sources})
  endif()
endmacro()

function(_benchwatch_configure target)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE ${BENCHWATCH_WARNINGS}
    # Without this, GCC at -O2 vectorises only loops whose length it knows.
    $<$<CXX_COMPILER_ID:GNU>:-ftree-vectorize>)
  target_link_libraries(${target} PUBLIC ${ARGN})
  benchwatch_use_precompiled(${target})
  set_property(GLOBAL APPEND PROPERTY BENCHWATCH_TARGETS ${target})
endfunction()

# The folder as a library that uses the given targets.
function(benchwatch_library)
  _benchwatch_read_folder()
  add_library(${target} STATIC ${sources})
  _benchwatch_configure(${target} ${ARGN})
endfunction()

# The folder's main.cc as the program `name`.
function(benchwatch_program name)
  add_executable(${name} main.cc)
  _benchwatch_configure(${name} ${ARGN})
endfunction()

# The folder as one GoogleTest program. Optimising tests costs more than it saves.
function(benchwatch_test)
  _benchwatch_read_folder()
  add_executable(${target} ${sources})
  _benchwatch_configure(${target} tests_support GTest::gmock_main ${ARGN})
  target_compile_options(${target} PRIVATE -O0)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
  add_test(NAME ${target} COMMAND ${target} --gtest_brief=1)
  add_dependencies(tests ${target})
endfunction()
