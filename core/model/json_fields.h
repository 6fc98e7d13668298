// What printing and parsing JSON need to know of a message type.
#ifndef CORE_MODEL_JSON_FIELDS_H_
#define CORE_MODEL_JSON_FIELDS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "benchwatch/v1/run.pb.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"

namespace benchwatch::model {

struct JsonType;

struct JsonField {
  enum Kind {
    kBool,
    kInt32,
    kInt64,
    kUint64,
    kDouble,
    kString,
    kEnum,
    // A Timestamp or a Duration.
    kTime,
    kMessage,
    // From strings to strings.
    kMap,
    // One that the API does not use, and that is left to protobuf's converter.
    kOther,
  };

  const google::protobuf::FieldDescriptor* descriptor = nullptr;
  Kind kind = kOther;
  bool repeated = false;
  // Its name in quotes, and a colon.
  std::string key;
  // For kMessage.
  const JsonType* type = nullptr;
};

struct JsonType {
  // Null if JSON has a special form for the type, as for a Struct.
  static const JsonType* Of(const google::protobuf::Descriptor& descriptor);

  std::vector<JsonField> by_number;
  // The order in which protobuf prints fields if it prints defaults too.
  std::vector<JsonField> with_defaults;
  // By the names in snake_case and in camelCase.
  absl::flat_hash_map<std::string, const JsonField*> by_name;
};

// Null for any other message. Reflection keeps a second copy of each map that
// it touches, so the parameters, which are a measurement's only map and by far
// the commonest one, are read and written directly.
template <typename Message>
auto* AsMeasurement(Message* message) {
  return google::protobuf::DynamicCastToGenerated<v1::Measurement>(message);
}

// A Timestamp or a Duration as JSON has it, without quotes. Unset if it is out
// of range.
std::optional<std::string> FormatJsonTime(
    const google::protobuf::Message& time);

// False unless `text` is just what FormatJsonTime gives for some time.
bool ParseJsonTime(const std::string& text, google::protobuf::Message* time);

}  // namespace benchwatch::model

#endif  // CORE_MODEL_JSON_FIELDS_H_
