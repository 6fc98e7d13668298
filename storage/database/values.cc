#include "storage/database/values.h"

#include <endian.h>

#include <bit>
#include <charconv>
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

template <std::unsigned_integral Bits>
char* PutBigEndian(Bits bits, char* to) {
  const uint64_t swapped = htobe64(uint64_t{bits} << (64 - 8 * sizeof bits));
  std::memcpy(to, &swapped, sizeof bits);
  return to + sizeof bits;
}

// A list as array_recv reads it. `type` is the OID of its elements' type.
template <typename Number, typename BitsOf>
std::string BinaryArray(const std::vector<std::optional<Number>>& numbers,
                        uint32_t type, BitsOf bits_of) {
  constexpr uint32_t kSize = sizeof bits_of(Number{});
  constexpr uint32_t kNullSize = -1;
  // One dimension, flags, the type, the length, and the lowest subscript.
  const uint32_t header[] = {1, 0, type, static_cast<uint32_t>(numbers.size()),
                             1};
  std::string bytes(sizeof header + numbers.size() * (sizeof kSize + kSize),
                    '\0');
  char* end = bytes.data();
  for (const uint32_t word : header) end = PutBigEndian(word, end);
  for (const std::optional<Number>& number : numbers) {
    end = PutBigEndian(number ? kSize : kNullSize, end);
    if (number) end = PutBigEndian(bits_of(*number), end);
  }
  bytes.resize(end - bytes.data());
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

// The shortest text that reads back as the same number. libpqxx 6.4 takes nine
// times as long.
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

Value Value::Reals(const std::vector<std::optional<double>>& numbers) {
  constexpr uint32_t kDoublePrecision = 701;
  return Binary(BinaryArray(numbers, kDoublePrecision, [](double number) {
    return std::bit_cast<uint64_t>(number);
  }));
}

Value Value::SmallInts(const std::vector<std::optional<int>>& numbers) {
  constexpr uint32_t kSmallInt = 21;
  return Binary(BinaryArray(numbers, kSmallInt, [](int number) {
    return static_cast<uint16_t>(number);
  }));
}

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
