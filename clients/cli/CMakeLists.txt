benchwatch_library(clients_archive clients_ci clients_client clients_measure clients_pages
  core_analysis core_formats core_report core_survey)
benchwatch_program(benchwatch clients_cli)
target_compile_definitions(benchwatch PRIVATE BENCHWATCH_VERSION="${PROJECT_VERSION}")
