benchwatch_library(core_stats proto_messages deps::absl deps::crypto)
target_link_libraries(core_model PRIVATE deps::utf8proc)
