# Every library comes from the distribution: tools/install-packages lists them.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_program(PROTOC protoc REQUIRED)
find_program(GRPC_CPP_PLUGIN grpc_cpp_plugin REQUIRED)

# Defines the target deps::NAME from pkg-config modules.
function(benchwatch_dependency name)
  pkg_check_modules(${name} REQUIRED QUIET IMPORTED_TARGET GLOBAL ${ARGN})
  add_library(deps::${name} ALIAS PkgConfig::${name})
endfunction()

benchwatch_dependency(absl absl_cleanup absl_flat_hash_map absl_flat_hash_set
  absl_random_random absl_status absl_statusor absl_str_format absl_strings
  absl_synchronization absl_time)
benchwatch_dependency(crypto libcrypto)
benchwatch_dependency(demangle absl_demangle_internal)
benchwatch_dependency(grpc grpc++)
benchwatch_dependency(protobuf protobuf)
benchwatch_dependency(pugixml pugixml)
benchwatch_dependency(re2 re2)
benchwatch_dependency(utf8proc libutf8proc)
benchwatch_dependency(zlib zlib)

# libcsv has no pkg-config module. Its bare name suits static links too.
find_path(CSV_HEADER csv.h REQUIRED)
add_library(deps::csv INTERFACE IMPORTED GLOBAL)
target_link_libraries(deps::csv INTERFACE csv)

if(BENCHWATCH_SERVER)
  benchwatch_dependency(curl libcurl)
  benchwatch_dependency(jwt libjwt)
  benchwatch_dependency(pq libpqxx libpq)
  benchwatch_dependency(prometheus prometheus-cpp-core)
  benchwatch_dependency(ssl openssl)
  benchwatch_dependency(tcmalloc libtcmalloc_minimal)
  find_library(GRPC_REFLECTION grpc++_reflection REQUIRED)
endif()

option(BENCHWATCH_STATIC "Link the client statically" OFF)
if(BENCHWATCH_STATIC)
  include(${CMAKE_CURRENT_LIST_DIR}/Static.cmake)
endif()
