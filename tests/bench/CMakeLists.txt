# Each file NAME.cc is the program test-bin/bench_NAME.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(bench_${name} ${source})
  _benchwatch_configure(bench_${name} api_client core_analysis core_formats)
  set_target_properties(bench_${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
  add_dependencies(benchmarks bench_${name})
endforeach()
