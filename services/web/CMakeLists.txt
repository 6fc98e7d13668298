benchwatch_library(core_tls deps::absl deps::curl deps::ssl Threads::Threads)
