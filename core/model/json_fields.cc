#include "core/model/json_fields.h"

#include <algorithm>

#include "absl/container/node_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "google/protobuf/util/time_util.h"

namespace benchwatch::model {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::Duration;
using google::protobuf::FieldDescriptor;
using google::protobuf::Timestamp;
using google::protobuf::util::TimeUtil;
using JsonTypes = absl::node_hash_map<const Descriptor*, JsonType>;

bool IsWellKnown(const Descriptor& type) {
  return type.file()->package() == "google.protobuf";
}

JsonField::Kind KindOfMessageField(const FieldDescriptor& field) {
  const Descriptor* type = field.message_type();
  if (field.is_map()) {
    return type->map_key()->type() == FieldDescriptor::TYPE_STRING &&
                   type->map_value()->type() == FieldDescriptor::TYPE_STRING
               ? JsonField::kMap
               : JsonField::kOther;
  }
  if (type == Timestamp::descriptor() || type == Duration::descriptor()) {
    return JsonField::kTime;
  }
  return IsWellKnown(*type) ? JsonField::kOther : JsonField::kMessage;
}

JsonField::Kind KindOfField(const FieldDescriptor& field) {
  switch (field.type()) {
    case FieldDescriptor::TYPE_BOOL:
      return JsonField::kBool;
    case FieldDescriptor::TYPE_INT32:
      return JsonField::kInt32;
    case FieldDescriptor::TYPE_INT64:
      return JsonField::kInt64;
    case FieldDescriptor::TYPE_UINT64:
      return JsonField::kUint64;
    case FieldDescriptor::TYPE_DOUBLE:
      return JsonField::kDouble;
    case FieldDescriptor::TYPE_STRING:
      return JsonField::kString;
    case FieldDescriptor::TYPE_ENUM:
      return JsonField::kEnum;
    case FieldDescriptor::TYPE_MESSAGE:
      return KindOfMessageField(field);
    default:
      return JsonField::kOther;
  }
}

// Among defaults, protobuf puts times and optional scalars after all else.
bool IsPrintedLast(const JsonField& field) {
  return !field.repeated && field.kind != JsonField::kMessage &&
         field.descriptor->has_presence();
}

const JsonType& FindOrAddType(const Descriptor& descriptor, JsonTypes& types) {
  const auto [entry, added] = types.try_emplace(&descriptor);
  JsonType& type = entry->second;
  if (!added) return type;
  for (int i = 0; i < descriptor.field_count(); ++i) {
    const FieldDescriptor& field = *descriptor.field(i);
    JsonField described{&field, KindOfField(field), field.is_repeated(),
                        absl::StrCat("\"", field.name(), "\":")};
    if (described.kind == JsonField::kMessage) {
      described.type = &FindOrAddType(*field.message_type(), types);
    }
    type.by_number.push_back(described);
    if (!IsPrintedLast(described)) type.with_defaults.push_back(described);
  }
  std::ranges::sort(type.by_number, {}, [](const JsonField& field) {
    return field.descriptor->number();
  });
  for (const JsonField& field : type.by_number) {
    if (IsPrintedLast(field)) type.with_defaults.push_back(field);
    type.by_name[field.descriptor->name()] = &field;
    type.by_name[field.descriptor->json_name()] = &field;
  }
  return type;
}

}  // namespace

const JsonType* JsonType::Of(const Descriptor& descriptor) {
  static absl::Mutex& mutex = *new absl::Mutex;
  static JsonTypes& types = *new JsonTypes;
  if (IsWellKnown(descriptor)) return nullptr;
  const absl::MutexLock lock(&mutex);
  return &FindOrAddType(descriptor, types);
}

std::optional<std::string> FormatJsonTime(
    const google::protobuf::Message& time) {
  const auto format = [](const auto& value,
                         int64_t max_seconds) -> std::optional<std::string> {
    if (value.seconds() < 0 || value.seconds() > max_seconds ||
        value.nanos() < 0 || value.nanos() >= 1'000'000'000) {
      return std::nullopt;
    }
    return TimeUtil::ToString(value);
  };
  if (const auto* moment = dynamic_cast<const Timestamp*>(&time)) {
    return format(*moment, TimeUtil::kTimestampMaxSeconds);
  }
  const auto* length = dynamic_cast<const Duration*>(&time);
  if (length == nullptr) return std::nullopt;
  return format(*length, TimeUtil::kDurationMaxSeconds);
}

bool ParseJsonTime(const std::string& text, google::protobuf::Message* time) {
  auto* moment = dynamic_cast<Timestamp*>(time);
  auto* length = dynamic_cast<Duration*>(time);
  return ((moment != nullptr && TimeUtil::FromString(text, moment)) ||
          (length != nullptr && TimeUtil::FromString(text, length))) &&
         FormatJsonTime(*time) == text;
}

}  // namespace benchwatch::model
