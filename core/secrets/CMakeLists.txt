benchwatch_library(core_model deps::re2)
