benchwatch_library(core_stats proto_messages deps::absl deps::crypto)
