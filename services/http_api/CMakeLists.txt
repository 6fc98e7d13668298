benchwatch_library(services_runtime core_submit)

# The descriptors that protoc compiles into C++ lack the comments, which the
# OpenAPI description needs. So a set that has them is embedded too.
set(root ${PROJECT_SOURCE_DIR}/proto)
file(GLOB protos CONFIGURE_DEPENDS ${root}/benchwatch/v1/*.proto)
add_custom_command(OUTPUT descriptors.inc
  COMMAND ${PROTOC} --proto_path=${root} --include_imports --include_source_info
          --descriptor_set_out=descriptors.pb ${protos}
  COMMAND ${CMAKE_COMMAND} -DINPUT=descriptors.pb -DOUTPUT=descriptors.inc
          -P ${PROJECT_SOURCE_DIR}/cmake/EmbedBytes.cmake
  DEPENDS ${protos} ${PROJECT_SOURCE_DIR}/cmake/EmbedBytes.cmake)
target_sources(services_http_api PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/descriptors.inc)
target_include_directories(services_http_api PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
