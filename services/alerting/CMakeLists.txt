benchwatch_library(services_runtime core_report deps::crypto)
