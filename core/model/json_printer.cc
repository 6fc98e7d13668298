// The half of json.h that prints.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/model/json.h"
#include "core/model/json_fields.h"
#include "core/model/text.h"
#include "google/protobuf/struct.pb.h"
#include "google/protobuf/util/json_util.h"

namespace benchwatch::model {
namespace {

using google::protobuf::Message;
using google::protobuf::Reflection;

struct JsonStyle {
  bool indented = false;
  bool defaults = false;
};

// What protobuf writes as \uXXXX: controls, the brackets of HTML, and
// characters that cannot be seen.
bool NeedsUnicodeEscape(uint32_t code) {
  constexpr std::pair<uint32_t, uint32_t> kRanges[] = {
      {0x00, 0x1F},       {'<', '<'},         {'>', '>'},
      {0x7F, 0x9F},       {0xAD, 0xAD},       {0x600, 0x603},
      {0x6DD, 0x6DD},     {0x70F, 0x70F},     {0x17B4, 0x17B5},
      {0x200B, 0x200F},   {0x2028, 0x202E},   {0x2060, 0x2064},
      {0x206A, 0x206F},   {0xFEFF, 0xFEFF},   {0xFFF9, 0xFFFB},
      {0x1D173, 0x1D17A}, {0xE0001, 0xE0001}, {0xE0020, 0xE007F}};
  return std::ranges::any_of(kRanges, [code](const auto& range) {
    return range.first <= code && code <= range.second;
  });
}

void AppendEscaped(absl::string_view character, std::string& json) {
  constexpr absl::string_view kSpecial = "\"\\\b\f\n\r\t";
  constexpr absl::string_view kLetters = "\"\\bfnrt";
  const uint32_t code = CodeOf(character);
  if (const size_t at = kSpecial.find(character[0]); at != kSpecial.npos) {
    json += {'\\', kLetters[at]};
  } else if (!NeedsUnicodeEscape(code)) {
    json.append(character.data(), character.size());
  } else if (code <= 0xFFFF) {
    absl::StrAppendFormat(&json, "\\u%04x", code);
  } else {
    absl::StrAppendFormat(&json, "\\u%04x\\u%04x", 0xD7C0 + (code >> 10),
                          0xDC00 + (code & 0x3FF));
  }
}

// Each method returns false for what it leaves to protobuf's converter.
class JsonPrinter {
 public:
  JsonPrinter(JsonStyle style, std::string& json)
      : style_(style), json_(json) {}

  bool PrintMessage(const Message& message, const JsonType& type) {
    const Reflection& reflection = *message.GetReflection();
    Open('{');
    for (const JsonField& field :
         style_.defaults ? type.with_defaults : type.by_number) {
      const auto* descriptor = field.descriptor;
      const int size =
          field.repeated ? reflection.FieldSize(message, descriptor) : 0;
      const bool printed =
          (style_.defaults && !descriptor->has_presence()) ||
          (field.repeated ? size > 0
                          : reflection.HasField(message, descriptor));
      if (!printed) continue;
      StartItem();
      json_ += field.key;
      if (style_.indented) json_ += ' ';
      if (!(field.kind == JsonField::kMap ? PrintMap(message, field, size)
            : field.repeated ? PrintList(message, reflection, field, size)
                             : PrintValue(message, reflection, field, -1))) {
        return false;
      }
    }
    Close('}');
    return true;
  }

 private:
  bool PrintList(const Message& message, const Reflection& reflection,
                 const JsonField& field, int size) {
    Open('[');
    for (int i = 0; i < size; ++i) {
      StartItem();
      if (!PrintValue(message, reflection, field, i)) return false;
    }
    Close(']');
    return true;
  }

  // In the order of the keys.
  bool PrintMap(const Message& message, const JsonField& field, int size) {
    std::vector<std::pair<std::string, std::string>> entries;
    if (const v1::Measurement* measurement = AsMeasurement(&message)) {
      entries.assign(measurement->parameters().begin(),
                     measurement->parameters().end());
    }
    for (int i = static_cast<int>(entries.size()); i < size; ++i) {
      const Message& entry = message.GetReflection()->GetRepeatedMessage(
          message, field.descriptor, i);
      const auto& type = *field.descriptor->message_type();
      const Reflection& reflection = *entry.GetReflection();
      entries.emplace_back(reflection.GetString(entry, type.map_key()),
                           reflection.GetString(entry, type.map_value()));
    }
    std::ranges::sort(entries);
    Open('{');
    for (const auto& [key, value] : entries) {
      StartItem();
      if (!PrintString(key)) return false;
      json_ += style_.indented ? ": " : ":";
      if (!PrintString(value)) return false;
    }
    Close('}');
    return true;
  }

  // `index` is the place in a repeated field.
  bool PrintValue(const Message& message, const Reflection& reflection,
                  const JsonField& field, int index) {
    const auto get = [&](auto single, auto repeated,
                         auto... more) -> decltype(auto) {
      return field.repeated
                 ? (reflection.*repeated)(message, field.descriptor, index,
                                          more...)
                 : (reflection.*single)(message, field.descriptor, more...);
    };
    const auto get_message = [&]() -> const Message& {
      return field.repeated ? reflection.GetRepeatedMessage(
                                  message, field.descriptor, index)
                            : reflection.GetMessage(message, field.descriptor);
    };
    using R = Reflection;
    switch (field.kind) {
      case JsonField::kBool:
        return Print(get(&R::GetBool, &R::GetRepeatedBool) ? "true" : "false");
      case JsonField::kInt32:
        return Print(get(&R::GetInt32, &R::GetRepeatedInt32));
      case JsonField::kInt64:
        return PrintQuoted(get(&R::GetInt64, &R::GetRepeatedInt64));
      case JsonField::kUint64:
        return PrintQuoted(get(&R::GetUInt64, &R::GetRepeatedUInt64));
      case JsonField::kDouble:
        return PrintDouble(get(&R::GetDouble, &R::GetRepeatedDouble));
      case JsonField::kString:
        return PrintString(get(&R::GetStringReference,
                               &R::GetRepeatedStringReference, &scratch_));
      case JsonField::kEnum: {
        const int number = get(&R::GetEnumValue, &R::GetRepeatedEnumValue);
        const auto* value =
            field.descriptor->enum_type()->FindValueByNumber(number);
        return value == nullptr ? Print(number) : PrintQuoted(value->name());
      }
      case JsonField::kTime: {
        const std::optional<std::string> text = FormatJsonTime(get_message());
        return text && PrintQuoted(*text);
      }
      case JsonField::kMessage:
        return PrintMessage(get_message(), *field.type);
      default:
        return false;
    }
  }

  // As printf's %.15g, or %.17g if that would not read back as `number`.
  bool PrintDouble(double number) {
    if (std::isnan(number)) return PrintQuoted("NaN");
    if (std::isinf(number)) {
      return PrintQuoted(number > 0 ? "Infinity" : "-Infinity");
    }
    if (std::fpclassify(number) == FP_SUBNORMAL) return false;
    const double size = std::abs(number);
    const bool fixed = size == 0 || (size >= 1e-4 && size < 1e15);
    std::array<char, 32> text{};
    char* const begin = text.data();
    char* end = std::to_chars(begin, begin + text.size(), number,
                              fixed ? std::chars_format::fixed
                                    : std::chars_format::scientific)
                    .ptr;
    int digits = 0;
    for (const char* c = begin; c != end && *c != 'e'; ++c) {
      if (*c > '0' || (*c == '0' && digits > 0)) ++digits;
    }
    if (digits > 15) {
      end = std::to_chars(begin, begin + text.size(), number,
                          std::chars_format::general, 17)
                .ptr;
    }
    json_.append(begin, end - begin);
    return true;
  }

  bool PrintString(absl::string_view text) {
    if (std::ranges::all_of(text, [](char c) {
          return c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '<' &&
                 c != '>';
        })) {
      return PrintQuoted(text);
    }
    if (!IsStorableText(text)) return false;
    json_ += '"';
    while (!text.empty()) AppendEscaped(TakeCharacter(text), json_);
    json_ += '"';
    return true;
  }

  bool Print(const absl::AlphaNum& text) {
    json_.append(text.data(), text.size());
    return true;
  }

  bool PrintQuoted(const absl::AlphaNum& text) {
    json_ += '"';
    Print(text);
    json_ += '"';
    return true;
  }

  void Open(char bracket) {
    json_ += bracket;
    ++depth_;
    empty_ = true;
  }

  void StartItem() {
    if (!std::exchange(empty_, false)) json_ += ',';
    BreakLine();
  }

  void Close(char bracket) {
    --depth_;
    if (!std::exchange(empty_, false)) BreakLine();
    json_ += bracket;
  }

  void BreakLine() {
    if (style_.indented) json_.append("\n").append(depth_, ' ');
  }

  const JsonStyle style_;
  std::string& json_;
  std::string scratch_;
  int depth_ = 0;
  // Whether the innermost open object or list has no item yet.
  bool empty_ = true;
};

// A template, as protobuf 26 renamed the option.
template <typename Options = google::protobuf::util::JsonPrintOptions>
Options MakeJsonOptions(JsonStyle style) {
  Options options;
  options.add_whitespace = style.indented;
  options.preserve_proto_field_names = true;
  if constexpr (requires { options.always_print_fields_with_no_presence; }) {
    options.always_print_fields_with_no_presence = style.defaults;
  } else {
    options.always_print_primitive_fields = style.defaults;
  }
  return options;
}

absl::Status AppendJson(const Message& message, JsonStyle style,
                        std::string& json) {
  const size_t start = json.size();
  const JsonType* type = JsonType::Of(*message.GetDescriptor());
  if (type != nullptr &&
      JsonPrinter(style, json).PrintMessage(message, *type)) {
    return absl::OkStatus();
  }
  json.resize(start);
  std::string text;
  const auto status = google::protobuf::util::MessageToJsonString(
      message, &text, MakeJsonOptions(style));
  if (!status.ok()) return absl::DataLossError(status.ToString());
  if (text.ends_with('\n')) text.pop_back();
  json += text;
  return absl::OkStatus();
}

std::string PrintJson(const Message& message, bool indented) {
  std::string json;
  const absl::Status status =
      AppendJson(message, {.indented = indented, .defaults = true}, json);
  if (status.ok()) return json;
  google::protobuf::Struct failure;
  (*failure.mutable_fields())["error"].set_string_value(
      std::string(status.message()));
  return PrintJson(failure, indented);
}

}  // namespace

std::string ToJson(const Message& message) {
  return PrintJson(message, /*indented=*/false);
}

std::string ToIndentedJson(const Message& message) {
  return PrintJson(message, /*indented=*/true);
}

absl::Status AppendCompactJson(const Message& message, std::string* json) {
  return AppendJson(message, {}, *json);
}

}  // namespace benchwatch::model
