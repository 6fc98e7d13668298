benchwatch_test(core_formats)
target_compile_definitions(tests_core_formats PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
