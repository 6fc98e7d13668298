benchwatch_library(core_model deps::demangle deps::re2)
