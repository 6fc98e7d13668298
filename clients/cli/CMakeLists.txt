benchwatch_library(clients_ci clients_client clients_measure core_analysis
  core_formats core_report)
benchwatch_program(benchwatch clients_cli)
target_compile_definitions(benchwatch PRIVATE BENCHWATCH_VERSION="${PROJECT_VERSION}")
