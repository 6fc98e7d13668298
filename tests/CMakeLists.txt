find_package(GTest REQUIRED)
add_custom_target(tests)
add_custom_target(benchmarks)
benchwatch_add_folders(support core/* clients/* storage services/* bench fuzz e2e/*)
