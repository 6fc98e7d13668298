benchwatch_library(core_model deps::csv deps::re2)
