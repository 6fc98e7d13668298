add_executable(gate_cases main.cc)
_benchwatch_configure(gate_cases core_stats)
set_target_properties(gate_cases PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
add_dependencies(benchmarks gate_cases)
