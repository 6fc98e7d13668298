#include "core/model/json.h"

#include "google/protobuf/struct.pb.h"
#include "google/protobuf/util/json_util.h"

namespace benchwatch::model {
namespace {

// A template, as protobuf 26 renamed the option.
template <typename Options = google::protobuf::util::JsonPrintOptions>
Options MakeJsonOptions(bool indented) {
  Options options;
  options.add_whitespace = indented;
  options.preserve_proto_field_names = true;
  if constexpr (requires { options.always_print_fields_with_no_presence; }) {
    options.always_print_fields_with_no_presence = true;
  } else {
    options.always_print_primitive_fields = true;
  }
  return options;
}

std::string PrintJson(const google::protobuf::Message& message, bool indented) {
  std::string json;
  const auto status = google::protobuf::util::MessageToJsonString(
      message, &json, MakeJsonOptions(indented));
  if (status.ok()) {
    if (json.ends_with('\n')) json.pop_back();
    return json;
  }
  google::protobuf::Struct failure;
  (*failure.mutable_fields())["error"].set_string_value(status.ToString());
  return PrintJson(failure, indented);
}

}  // namespace

std::string ToJson(const google::protobuf::Message& message) {
  return PrintJson(message, /*indented=*/false);
}

std::string ToIndentedJson(const google::protobuf::Message& message) {
  return PrintJson(message, /*indented=*/true);
}

}  // namespace benchwatch::model
