benchwatch_library(deps::absl Threads::Threads)
