benchwatch_library(services_ingestion services_statistics services_alerting services_http_api
  services_pages services_setup)
benchwatch_program(benchwatchd services_daemon)
target_compile_definitions(benchwatchd PRIVATE BENCHWATCH_VERSION="${PROJECT_VERSION}")
# glibc's allocator keeps freed memory for the thread that freed it, so each
# thread would grow to a whole memory budget. A sanitizer brings its own.
if(NOT "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_RELEASE}" MATCHES "-fsanitize")
  target_link_libraries(benchwatchd PRIVATE deps::tcmalloc)
endif()
