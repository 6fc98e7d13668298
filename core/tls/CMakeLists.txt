benchwatch_library(core_model deps::crypto)
