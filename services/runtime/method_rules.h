// The rights and limits of the API's methods.
#ifndef SERVICES_RUNTIME_METHOD_RULES_H_
#define SERVICES_RUNTIME_METHOD_RULES_H_

#include "absl/time/time.h"
#include "benchwatch/v1/right.pb.h"
#include "google/protobuf/descriptor.h"
#include "services/runtime/raw_request.h"

namespace benchwatch::runtime {

// What a method's options in the .proto file demand of its calls.
struct MethodRules {
  v1::Right needs;
  absl::Duration time_limit;
  RequestLimit request_limit;
  bool takes_stream;
};

MethodRules RulesOf(const google::protobuf::MethodDescriptor& method);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_METHOD_RULES_H_
