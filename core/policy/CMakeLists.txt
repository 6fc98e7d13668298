benchwatch_library(core_model core_toml)
target_link_libraries(core_policy PRIVATE deps::re2)
