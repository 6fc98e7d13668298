benchwatch_test(services_daemon tests_database)
target_compile_definitions(tests_services_daemon PRIVATE
  BENCHWATCH_PROTO_DIR="${PROJECT_SOURCE_DIR}/proto/benchwatch/v1")
