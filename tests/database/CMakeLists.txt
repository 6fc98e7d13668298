benchwatch_library(storage tests_support)
target_compile_options(tests_database PRIVATE -O0)
