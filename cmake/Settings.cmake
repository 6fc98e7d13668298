# The language, the warnings, and tools that speed up a build where installed.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Abseil's and gRPC's classes change layout with NDEBUG, and the packaged
# libraries were built with it.
add_compile_definitions(NDEBUG)
# Fused multiply-adds would make arm64 round differently from x86_64.
add_compile_options(-ffp-contract=off)

set(BENCHWATCH_WARNINGS -Wall -Wextra -Wshadow -Wno-missing-field-initializers
    $<$<BOOL:${BENCHWATCH_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC bug 105329: false reports inside std::string.
  list(APPEND BENCHWATCH_WARNINGS -Wno-restrict)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # libstdc++ 12's stable_sort calls a function that it deprecates itself.
  list(APPEND BENCHWATCH_WARNINGS -Wno-deprecated-declarations)
endif()

find_program(CCACHE ccache)
# It declines what uses a precompiled header.
if(CCACHE AND BENCHWATCH_UNIFIED)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()
find_program(MOLD mold)
if(MOLD AND BENCHWATCH_SERVER)
  add_link_options(-fuse-ld=mold -Wl,--as-needed)
endif()
