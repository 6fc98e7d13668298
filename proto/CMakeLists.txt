# proto_messages holds the data model and needs no gRPC; proto_services holds
# the requests, the responses and the stubs.
function(benchwatch_generate name)
  cmake_parse_arguments(arg "GRPC" "" "FILES;IMPORTS" ${ARGN})
  list(TRANSFORM arg_IMPORTS REPLACE "(.+)" "benchwatch/v1/\\1.proto")
  set(sources)
  foreach(file ${arg_FILES})
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/benchwatch/v1/${file})
    set(outputs ${stem}.pb.cc ${stem}.pb.h)
    set(flags --cpp_out=${CMAKE_CURRENT_BINARY_DIR})
    if(arg_GRPC)
      list(APPEND outputs ${stem}.grpc.pb.cc ${stem}.grpc.pb.h)
      list(APPEND flags --grpc_out=${CMAKE_CURRENT_BINARY_DIR}
           --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN})
    endif()
    add_custom_command(OUTPUT ${outputs}
      COMMAND ${PROTOC} ${flags} benchwatch/v1/${file}.proto
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
      DEPENDS benchwatch/v1/${file}.proto ${arg_IMPORTS})
    list(APPEND sources ${outputs})
  endforeach()
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

set(model run series finding comparison)
benchwatch_generate(proto_messages FILES ${model} IMPORTS ${model})
target_link_libraries(proto_messages PUBLIC deps::protobuf)

benchwatch_generate(proto_services GRPC FILES ingestion statistics alerting IMPORTS ${model})
target_link_libraries(proto_services PUBLIC proto_messages deps::grpc)
