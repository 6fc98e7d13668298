benchwatch_library(deps::absl)
