# proto_messages holds every message, requests and responses too, and needs no
# gRPC; proto_services holds the stubs.
file(GLOB files CONFIGURE_DEPENDS benchwatch/v1/*.proto)
foreach(file ${files})
  cmake_path(GET file STEM name)
  file(STRINGS ${file} imports REGEX "^import \"benchwatch/")
  list(TRANSFORM imports REPLACE "^import \"(.+)\".*" "\\1")
  file(STRINGS ${file} services REGEX "^service ")
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/benchwatch/v1/${name})
  set(messages ${stem}.pb.cc ${stem}.pb.h)
  set(flags --cpp_out=${CMAKE_CURRENT_BINARY_DIR})
  set(stubs)
  if(services)
    set(stubs ${stem}.grpc.pb.cc ${stem}.grpc.pb.h)
    list(APPEND flags --grpc_out=${CMAKE_CURRENT_BINARY_DIR}
         --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN})
  endif()
  add_custom_command(OUTPUT ${messages} ${stubs}
    COMMAND ${PROTOC} ${flags} benchwatch/v1/${name}.proto
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${file} ${imports})
  list(APPEND messages_sources ${messages})
  list(APPEND services_sources ${stubs})
endforeach()

add_library(proto_messages STATIC ${messages_sources})
target_include_directories(proto_messages SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(proto_messages PUBLIC deps::protobuf)
benchwatch_use_precompiled(proto_messages)

add_library(proto_services STATIC ${services_sources})
target_link_libraries(proto_services PUBLIC proto_messages deps::grpc)
benchwatch_use_precompiled(proto_services)
