# Every build compiles the target, so that it keeps up; tests/fuzz/run links it.
add_library(tests_fuzz OBJECT read_results_fuzzer.cc)
_benchwatch_configure(tests_fuzz core_formats)
add_dependencies(tests tests_fuzz)

if(BENCHWATCH_FUZZ)
  target_compile_options(core_formats PRIVATE -O1 -fsanitize=fuzzer-no-link)
  add_executable(read_results_fuzzer)
  target_link_libraries(read_results_fuzzer PRIVATE tests_fuzz)
  target_link_options(read_results_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
