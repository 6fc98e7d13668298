benchwatch_library(deps::absl deps::curl deps::ssl Threads::Threads)
