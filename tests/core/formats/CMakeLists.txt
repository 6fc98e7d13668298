benchwatch_test(core_formats core_query)
target_compile_definitions(tests_core_formats PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
