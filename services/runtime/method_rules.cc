#include "services/runtime/method_rules.h"

#include "benchwatch/v1/method_options.pb.h"

namespace benchwatch::runtime {

MethodRules RulesOf(const google::protobuf::MethodDescriptor& method) {
  const google::protobuf::MethodOptions& options = method.options();
  const auto option_or = [&options](const auto& option, int fallback) {
    return options.HasExtension(option) ? options.GetExtension(option)
                                        : fallback;
  };
  return {.needs = options.GetExtension(v1::needs),
          .time_limit = absl::Minutes(option_or(v1::time_limit_minutes, 2)),
          .request_limit = {method.input_type(),
                            option_or(v1::request_limit_mebibytes, 1)},
          .takes_stream = method.client_streaming()};
}

}  // namespace benchwatch::runtime
