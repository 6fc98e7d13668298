benchwatch_library(clients_ci api_client clients_measure clients_setup clients_trials api_pages
  core_analysis core_backtest core_formats core_report core_survey deps::zlib)
benchwatch_program(benchwatch clients_cli)
target_compile_definitions(benchwatch PRIVATE BENCHWATCH_VERSION="${PROJECT_VERSION}")
