find_package(benchmark REQUIRED)
benchwatch_program(sort_benchmark benchmark::benchmark)
set_target_properties(sort_benchmark PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
add_dependencies(tests sort_benchmark)
