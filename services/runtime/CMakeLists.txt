# Reflection registers itself when its library is loaded, so it must stay linked.
benchwatch_library(storage api_client core_secrets core_toml services_outbound services_web
  deps::jwt deps::prometheus
  -Wl,--push-state,--no-as-needed,${GRPC_REFLECTION},--pop-state)
