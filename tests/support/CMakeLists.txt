benchwatch_library(core_model GTest::gmock)
target_compile_options(tests_support PRIVATE -O0)
