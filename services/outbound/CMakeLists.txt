benchwatch_library(deps::absl deps::curl)
