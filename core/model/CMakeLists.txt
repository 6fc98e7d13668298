benchwatch_library(proto_messages deps::absl deps::crypto Threads::Threads)
