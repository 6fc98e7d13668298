benchwatch_library(core_model core_toml deps::re2)
