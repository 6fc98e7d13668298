// The half of json.h that parses.
#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "core/model/json.h"
#include "core/model/json_fields.h"
#include "core/model/text.h"
#include "google/protobuf/util/json_util.h"
#include "rapidjson/reader.h"

namespace benchwatch::model {
namespace {

using google::protobuf::Message;
using google::protobuf::Reflection;

// Fills a message from RapidJSON's events. Returning false stops the parser.
class MessageFiller
    : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, MessageFiller> {
 public:
  MessageFiller(Message& root, const JsonType& type)
      : root_(root), root_type_(type) {}

  static bool Default() { return false; }

  bool StartObject() {
    if (open_.empty()) return Open(root_, root_type_);
    Object& top = open_.back();
    if (top.field->kind == JsonField::kMap && !in_map_) {
      map_keys_.clear();
      return in_map_ = true;
    }
    return Expects(JsonField::kMessage) && Open(NewMessage(), *top.field->type);
  }

  bool EndObject(rapidjson::SizeType /*size*/) {
    if (!std::exchange(in_map_, false)) open_.pop_back();
    return true;
  }

  bool StartArray() {
    if (open_.empty()) return false;
    Object& top = open_.back();
    return top.field->repeated && top.field->kind != JsonField::kMap &&
           !std::exchange(top.in_list, true);
  }

  bool EndArray(rapidjson::SizeType /*size*/) {
    open_.back().in_list = false;
    return true;
  }

  bool Key(const char* data, rapidjson::SizeType size, bool /*copy*/) {
    const absl::string_view key(data, size);
    if (in_map_) {
      map_key_.assign(data, size);
      return IsStorableText(key);
    }
    Object& top = open_.back();
    top.field = FindField(top, key);
    if (top.field == nullptr) return false;
    // A field that comes twice, or with another of its oneof, is not plain.
    const uint64_t bit = uint64_t{1}
                         << (top.field - top.type->by_number.data()) % 64;
    const auto* oneof = top.field->descriptor->real_containing_oneof();
    return (std::exchange(top.seen, top.seen | bit) & bit) == 0 &&
           (oneof == nullptr || !top.reflection->HasOneof(*top.message, oneof));
  }

  bool Null() {
    return !open_.empty() && !in_map_ && !open_.back().in_list &&
           open_.back().field->kind != JsonField::kOther;
  }

  bool Bool(bool value) {
    return Expects(JsonField::kBool) &&
           Store(&Reflection::SetBool, &Reflection::AddBool, value);
  }

  bool RawNumber(const char* data, rapidjson::SizeType size, bool /*copy*/) {
    const absl::string_view text(data, size);
    if (!Expects(JsonField::kDouble)) return StoreInteger(text);
    // Protobuf reads this as an integer, which has no sign.
    return StoreNumber<double>(&Reflection::SetDouble, &Reflection::AddDouble,
                               text == "-0" ? "0" : text);
  }

  bool String(const char* data, rapidjson::SizeType size, bool /*copy*/) {
    const absl::string_view text(data, size);
    if (in_map_) return IsStorableText(text) && StoreMapEntry(text);
    if (Expects(JsonField::kString)) {
      return IsStorableText(text) &&
             Store(static_cast<SetString>(&Reflection::SetString),
                   &Reflection::AddString, std::string(text));
    }
    if (Expects(JsonField::kEnum)) return StoreEnum(text);
    if (Expects(JsonField::kTime)) {
      return ParseJsonTime(std::string(text), &NewMessage());
    }
    return StoreInteger(text);
  }

 private:
  using SetString = void (Reflection::*)(
      Message*, const google::protobuf::FieldDescriptor*, std::string) const;

  struct Object {
    Message* message;
    const Reflection* reflection;
    const JsonType* type;
    // The field whose key came last.
    const JsonField* field = nullptr;
    bool in_list = false;
    // A bit for each field that has come.
    uint64_t seen = 0;
  };

  // Keys mostly come in the order of the fields, which saves hashing them.
  static const JsonField* FindField(const Object& object,
                                    absl::string_view key) {
    const std::vector<JsonField>& fields = object.type->by_number;
    for (const JsonField* next = object.field == nullptr ? fields.data()
                                                         : object.field + 1;
         next != fields.data() + fields.size(); ++next) {
      if (next->descriptor->name() == key) return next;
    }
    const auto found = object.type->by_name.find(key);
    return found == object.type->by_name.end() ? nullptr : found->second;
  }

  bool Open(Message& message, const JsonType& type) {
    constexpr size_t kMaxDepth = 32;
    open_.push_back({&message, message.GetReflection(), &type});
    return open_.size() <= kMaxDepth;
  }

  // Whether one value of that kind belongs here.
  bool Expects(JsonField::Kind kind) const {
    return !open_.empty() && open_.back().field->kind == kind &&
           open_.back().field->repeated == open_.back().in_list;
  }

  Message& NewMessage() {
    const Object& top = open_.back();
    const auto* field = top.field->descriptor;
    return top.field->repeated
               ? *top.reflection->AddMessage(top.message, field)
               : *top.reflection->MutableMessage(top.message, field);
  }

  bool Store(auto set, auto add, auto value) {
    const Object& top = open_.back();
    (top.reflection->*(top.in_list ? add : set))(
        top.message, top.field->descriptor, std::move(value));
    return true;
  }

  template <typename Number>
  bool StoreNumber(auto set, auto add, absl::string_view text) {
    Number number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() && Store(set, add, number);
  }

  bool StoreInteger(absl::string_view text) {
    using R = Reflection;
    if (Expects(JsonField::kInt32)) {
      return StoreNumber<int32_t>(&R::SetInt32, &R::AddInt32, text);
    }
    if (Expects(JsonField::kInt64)) {
      return StoreNumber<int64_t>(&R::SetInt64, &R::AddInt64, text);
    }
    return Expects(JsonField::kUint64) &&
           StoreNumber<uint64_t>(&R::SetUInt64, &R::AddUInt64, text);
  }

  bool StoreEnum(absl::string_view name) {
    const auto& type = *open_.back().field->descriptor->enum_type();
    for (int i = 0; i < type.value_count(); ++i) {
      if (type.value(i)->name() != name) continue;
      return Store(&Reflection::SetEnum, &Reflection::AddEnum, type.value(i));
    }
    return false;
  }

  // False for a key that comes twice.
  bool StoreMapEntry(absl::string_view value) {
    if (auto* measurement = AsMeasurement(open_.back().message)) {
      const auto [entry, added] =
          measurement->mutable_parameters()->insert({map_key_, ""});
      entry->second.assign(value.data(), value.size());
      return added;
    }
    if (!map_keys_.insert(map_key_).second) return false;
    Message& entry = NewMessage();
    const auto& type = *entry.GetDescriptor();
    entry.GetReflection()->SetString(&entry, type.map_key(), map_key_);
    entry.GetReflection()->SetString(&entry, type.map_value(),
                                     std::string(value));
    return true;
  }

  Message& root_;
  const JsonType& root_type_;
  absl::InlinedVector<Object, 8> open_;
  // Maps hold only strings, so at most one is open.
  bool in_map_ = false;
  std::string map_key_;
  absl::flat_hash_set<std::string> map_keys_;
};

}  // namespace

bool FromPlainJson(absl::string_view json, Message* message) {
  const JsonType* type = JsonType::Of(*message->GetDescriptor());
  if (type == nullptr) return false;
  message->Clear();
  MessageFiller filler(*message, *type);
  // Strings are decoded in place, which is quicker even with this copy.
  std::string text(json);
  rapidjson::InsituStringStream input(text.data());
  constexpr unsigned kFlags =
      rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag;
  return !rapidjson::Reader().Parse<kFlags>(input, filler).IsError() &&
         input.Tell() == text.size();
}

absl::Status FromJson(absl::string_view json, Message* message) {
  if (FromPlainJson(json, message)) return absl::OkStatus();
  message->Clear();
  const auto status = google::protobuf::util::JsonStringToMessage(
      {json.data(), json.size()}, message);
  return status.ok()
             ? absl::OkStatus()
             : absl::InvalidArgumentError(std::string(status.message()));
}

}  // namespace benchwatch::model
