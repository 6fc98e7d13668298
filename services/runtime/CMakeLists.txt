# Reflection registers itself when its library is loaded, so it must stay linked.
benchwatch_library(storage proto_services deps::httplib deps::prometheus deps::toml
  -Wl,--push-state,--no-as-needed,${GRPC_REFLECTION},--pop-state)
