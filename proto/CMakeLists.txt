# proto_messages holds the data model and needs no gRPC; proto_services holds
# the files that define a service, with their stubs.
file(GLOB files CONFIGURE_DEPENDS benchwatch/v1/*.proto)
foreach(file ${files})
  cmake_path(GET file STEM name)
  file(STRINGS ${file} imports REGEX "^import \"benchwatch/")
  list(TRANSFORM imports REPLACE "^import \"(.+)\".*" "\\1")
  file(STRINGS ${file} services REGEX "^service ")
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/benchwatch/v1/${name})
  set(outputs ${stem}.pb.cc ${stem}.pb.h)
  set(flags --cpp_out=${CMAKE_CURRENT_BINARY_DIR})
  set(library messages)
  if(services)
    list(APPEND outputs ${stem}.grpc.pb.cc ${stem}.grpc.pb.h)
    list(APPEND flags --grpc_out=${CMAKE_CURRENT_BINARY_DIR}
         --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN})
    set(library services)
  endif()
  add_custom_command(OUTPUT ${outputs}
    COMMAND ${PROTOC} ${flags} benchwatch/v1/${name}.proto
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${file} ${imports})
  list(APPEND ${library}_sources ${outputs})
endforeach()

add_library(proto_messages STATIC ${messages_sources})
target_include_directories(proto_messages SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(proto_messages PUBLIC deps::protobuf)

add_library(proto_services STATIC ${services_sources})
target_link_libraries(proto_services PUBLIC proto_messages deps::grpc)
