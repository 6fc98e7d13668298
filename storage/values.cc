#include "storage/values.h"

#include <bit>
#include <charconv>

#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"

namespace benchwatch::storage {
namespace {

void AppendElement(std::string* text, const Value& value) {
  if (!value.text()) {
    text->append("NULL");
    return;
  }
  absl::StrAppend(
      text, "\"",
      absl::StrReplaceAll(*value.text(), {{"\\", "\\\\"}, {"\"", "\\\""}}),
      "\"");
}

template <typename Number>
Number ParseNumber(absl::string_view text) {
  Number number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

// Abseil's versions have no such function in common.
std::string DecodeLowerCaseHex(absl::string_view hex) {
  const auto digit = [](char c) { return c <= '9' ? c - '0' : c - 'a' + 10; };
  std::string bytes(hex.size() / 2, '\0');
  for (size_t i = 0; i < bytes.size(); ++i) {
    bytes[i] =
        static_cast<char>(digit(hex[2 * i]) * 16 + digit(hex[2 * i + 1]));
  }
  return bytes;
}

}  // namespace

std::string BytesOf(const google::protobuf::MessageLite& message) {
  std::string bytes(message.ByteSizeLong(), '\0');
  google::protobuf::io::ArrayOutputStream buffer(
      bytes.data(), static_cast<int>(bytes.size()));
  google::protobuf::io::CodedOutputStream stream(&buffer);
  stream.SetSerializationDeterministic(true);
  message.SerializeWithCachedSizes(&stream);
  stream.Trim();
  return bytes;
}

// The shortest text that reads back as the same double.
Value::Value(double number) {
  char digits[32];
  text_.emplace(digits, std::to_chars(digits, std::end(digits), number).ptr);
}

Value::Value(absl::Time time)
    : text_(absl::FormatTime("%E4Y-%m-%d %H:%M:%E6S+00", time,
                             absl::UTCTimeZone())) {}

Value::Value(absl::Duration duration)
    : text_(absl::StrCat(absl::ToInt64Milliseconds(duration), " ms")) {}

Value::Value(const google::protobuf::MessageLite& message)
    : text_(absl::StrCat("\\x", absl::BytesToHexString(BytesOf(message)))) {}

Value::Value(const std::vector<int64_t>& numbers)
    : text_(absl::StrCat("{", absl::StrJoin(numbers, ","), "}")) {}

Value::Value(const std::vector<Value>& values)
    : text_(absl::StrCat("{", absl::StrJoin(values, ",", AppendElement), "}")) {
}

int64_t Field::Integer() const {
  if (!binary_) return ParseNumber<int64_t>(View());
  int64_t number = (View().front() & 0x80) == 0 ? 0 : -1;
  for (const char byte : View()) {
    number = number << 8 | static_cast<unsigned char>(byte);
  }
  return number;
}

std::optional<double> Field::Real() const {
  if (!text_) return std::nullopt;
  return binary_ ? std::bit_cast<double>(Integer())
                 : ParseNumber<double>(*text_);
}

absl::Time Field::Time() const {
  constexpr absl::Time kYear2000 = absl::FromUnixSeconds(946'684'800);
  return kYear2000 + absl::Microseconds(Integer());
}

std::vector<int64_t> Field::Integers() const {
  std::vector<int64_t> numbers;
  if (!text_) return numbers;
  for (const absl::string_view number :
       absl::StrSplit(absl::StripSuffix(absl::StripPrefix(*text_, "{"), "}"),
                      ',', absl::SkipEmpty())) {
    numbers.push_back(ParseNumber<int64_t>(number));
  }
  return numbers;
}

absl::Status Field::ParseInto(google::protobuf::MessageLite* message) const {
  absl::string_view bytes = View();
  const bool parsed =
      binary_ || is_null()
          ? message->ParseFromArray(bytes.data(),
                                    static_cast<int>(bytes.size()))
          : absl::ConsumePrefix(&bytes, "\\x") &&
                message->ParseFromString(DecodeLowerCaseHex(bytes));
  if (parsed) return absl::OkStatus();
  return absl::DataLossError(
      absl::StrCat("a stored ", message->GetTypeName(), " is damaged"));
}

}  // namespace benchwatch::storage
