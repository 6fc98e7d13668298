# Precompiled headers, for builds of one unit a file. They hold only what the
# files that use them would get anyway, from a generated message, a service or
# a test: any more would hide a missing include.
function(_benchwatch_precompile name)
  set(empty ${PROJECT_BINARY_DIR}/precompiled.cc)
  file(CONFIGURE OUTPUT ${empty} CONTENT "")
  add_library(precompiled_${name} OBJECT EXCLUDE_FROM_ALL ${empty})
  target_precompile_headers(precompiled_${name} PRIVATE
    <google/protobuf/timestamp.pb.h> <google/protobuf/map_entry.h>
    <google/protobuf/map_field_inl.h> ${ARGN})
endfunction()

if(NOT BENCHWATCH_UNIFIED)
  # Some libraries ask for it, and a header serves only files with its flags.
  add_compile_options(-pthread)
  _benchwatch_precompile(messages)
  _benchwatch_precompile(services <grpcpp/grpcpp.h>)
  if(BENCHWATCH_TESTS)
    find_package(GTest REQUIRED)
    _benchwatch_precompile(tests <gmock/gmock.h>)
    target_link_libraries(precompiled_tests PRIVATE GTest::gmock)
  endif()
endif()

function(benchwatch_use_precompiled target)
  if(BENCHWATCH_UNIFIED)
    return()
  endif()
  set(kind messages)
  if(target MATCHES "^tests_")
    set(kind tests)
  elseif(target MATCHES "^(services_|proto_services)")
    set(kind services)
  endif()
  target_precompile_headers(${target} REUSE_FROM precompiled_${kind})
endfunction()
