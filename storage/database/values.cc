#include "storage/database/values.h"

#include <endian.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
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

// The shortest text that reads back as the same number. libpqxx 6.4 takes nine
// times as long.
template <typename Number>
void AppendNumber(Number number, std::string* text) {
  char digits[32];
  text->append(digits, std::to_chars(digits, std::end(digits), number).ptr);
}

// In C's hexadecimal notation, which PostgreSQL reads with strtod. Unlike 17
// decimal digits, it needs no long arithmetic on either side.
void AppendInBulk(double number, std::string* text) {
  if (!std::isfinite(number)) return AppendNumber(number, text);
  text->append(std::signbit(number) ? "-0x" : "0x");
  char digits[32];
  text->append(digits, std::to_chars(digits, std::end(digits), std::abs(number),
                                     std::chars_format::hex)
                           .ptr);
}

void AppendInBulk(int number, std::string* text) { AppendNumber(number, text); }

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

Value::Value(double number) { AppendNumber(number, &text_.emplace()); }

Value::Value(absl::Time time)
    : text_(absl::FormatTime("%E4Y-%m-%d %H:%M:%E6S+00", time,
                             absl::UTCTimeZone())) {}

Value::Value(absl::Duration duration)
    : text_(absl::StrCat(absl::ToInt64Milliseconds(duration), " ms")) {}

Value::Value(const google::protobuf::MessageLite& message)
    : Value(Bytes(BytesOf(message))) {}

Value::Value(const std::vector<int64_t>& numbers)
    : text_(absl::StrCat("{", absl::StrJoin(numbers, ","), "}")) {}

Value::Value(const std::vector<Value>& values)
    : text_(absl::StrCat("{", absl::StrJoin(values, ",", AppendElement), "}")) {
}

Value Value::Bytes(absl::string_view bytes) {
  return absl::StrCat("\\x", absl::BytesToHexString(bytes));
}

Value Value::Binary(std::string bytes) {
  Value value(std::move(bytes));
  value.is_binary_ = true;
  return value;
}

template <typename Number>
Value Value::Numbers(const std::vector<std::optional<Number>>& numbers) {
  const auto append = [](std::string* text, std::optional<Number> number) {
    if (number) return AppendInBulk(*number, text);
    text->append("NULL");
  };
  return absl::StrCat("{", absl::StrJoin(numbers, ",", append), "}");
}
template Value Value::Numbers(const std::vector<std::optional<int>>&);
template Value Value::Numbers(const std::vector<std::optional<double>>&);

int64_t Field::Integer() const { return ParseNumber<int64_t>(View()); }

std::optional<double> Field::Real() const {
  if (!text_) return std::nullopt;
  return ParseNumber<double>(*text_);
}

// Each transaction asks for this form.
absl::Time Field::Time() const {
  absl::Time time;
  absl::ParseTime("%E4Y-%m-%d %H:%M:%E*S+00", View(), &time, nullptr);
  return time;
}

template <typename Number>
std::vector<std::optional<Number>> Field::Numbers() const {
  std::vector<std::optional<Number>> numbers;
  absl::string_view rest = absl::StripPrefix(View(), "{");
  // Each number is followed by a comma or by the closing brace.
  for (; rest.size() > 1; rest.remove_prefix(1)) {
    std::optional<Number>& number = numbers.emplace_back();
    if (rest.size() > 4 && absl::ConsumePrefix(&rest, "NULL")) continue;
    const char* last = rest.data() + rest.size() - 1;
    rest.remove_prefix(
        std::from_chars(rest.data(), last, number.emplace()).ptr - rest.data());
  }
  return numbers;
}
template std::vector<std::optional<int>> Field::Numbers() const;

std::vector<std::optional<double>> Field::SentReals() const {
  // After the header, each number is its length and then its big-endian bits.
  // A NULL has the length -1 and no bits.
  constexpr size_t kHeaderBytes = 20;
  constexpr size_t kLengthBytes = 4;
  const std::string bytes = Bytes();
  std::vector<std::optional<double>> numbers;
  numbers.reserve(bytes.size() / (kLengthBytes + sizeof(double)));
  for (size_t at = kHeaderBytes; at + kLengthBytes <= bytes.size();) {
    std::optional<double>& number = numbers.emplace_back();
    const bool is_null = bytes[at] != 0;
    at += kLengthBytes;
    uint64_t bits = 0;
    if (is_null || at + sizeof bits > bytes.size()) continue;
    std::memcpy(&bits, &bytes[at], sizeof bits);
    number = std::bit_cast<double>(be64toh(bits));
    at += sizeof bits;
  }
  return numbers;
}

std::vector<int64_t> Field::Integers() const {
  std::vector<int64_t> integers;
  for (const auto number : Numbers<int64_t>()) {
    integers.push_back(number.value_or(0));
  }
  return integers;
}

// Abseil's versions have no function for this in common, and libpqxx 6.4's is
// several times slower. PostgreSQL writes lower-case digits.
std::string Field::Bytes() const {
  const absl::string_view hex = absl::StripPrefix(View(), "\\x");
  const auto digit = [](char c) { return (c & 15) + 9 * (c >> 6); };
  std::string bytes(hex.size() / 2, '\0');
  const char* from = hex.data();
  for (char& byte : bytes) {
    byte = static_cast<char>(digit(from[0]) * 16 + digit(from[1]));
    from += 2;
  }
  return bytes;
}

absl::Status Field::ParseInto(google::protobuf::MessageLite* message) const {
  if (message->ParseFromString(Bytes())) return absl::OkStatus();
  return absl::DataLossError(
      absl::StrCat("a stored ", message->GetTypeName(),
                   " is damaged; restore the database from a backup"));
}

}  // namespace benchwatch::storage
