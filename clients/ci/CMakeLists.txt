benchwatch_library(core_model core_policy core_report core_secrets deps::re2)
