// Any RPC with its messages as JSON, served from its descriptor alone.
#ifndef SERVICES_HTTP_API_RPC_ROUTE_H_
#define SERVICES_HTTP_API_RPC_ROUTE_H_

#include "google/protobuf/descriptor.h"
#include "services/http_api/route.h"

namespace benchwatch::http_api {

// POST /api/PACKAGE.SERVICE/METHOD. The body is one request, and the answer is
// the responses merged into one. Where Content-Type or Accept names JSON Lines,
// each line is one message of a stream.
Route RpcRoute(const google::protobuf::MethodDescriptor& method);

}  // namespace benchwatch::http_api

#endif  // SERVICES_HTTP_API_RPC_ROUTE_H_
