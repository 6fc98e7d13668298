// One address of the HTTP API.
#ifndef SERVICES_HTTP_API_ROUTE_H_
#define SERVICES_HTTP_API_ROUTE_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/flags/flags.h"
#include "google/protobuf/descriptor.h"
#include "services/http_api/call.h"

namespace benchwatch::http_api {

struct Route {
  // "GET" or "POST".
  std::string method;
  std::string path;
  std::function<absl::StatusOr<runtime::HttpResponse>(Call&)> serve;

  // The rest is for the OpenAPI description. An RPC describes itself.
  const google::protobuf::MethodDescriptor* rpc = nullptr;
  std::string name;
  std::string description;
  std::vector<Flag> parameters;
  // Null if the answer is CSV.
  const google::protobuf::Descriptor* answer = nullptr;
};

// The flags that a `Parameters` adds, to describe and not to store values.
template <typename Parameters>
std::vector<Flag> DescribeParameters() {
  Flags flags;
  Parameters unused;
  unused.AddFlags(flags);
  std::vector<Flag> described = flags.list();
  for (Flag& flag : described) flag.store = nullptr;
  return described;
}

}  // namespace benchwatch::http_api

#endif  // SERVICES_HTTP_API_ROUTE_H_
