benchwatch_library(services_runtime deps::curl)
