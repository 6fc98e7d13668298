#include "core/formats/syntax/json.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <istream>
#include <streambuf>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "core/formats/syntax/numbers.h"
#include "core/model/text.h"
#include "nlohmann/json.hpp"

namespace benchwatch::formats {
namespace {

const Json& NullJson() {
  static const Json& null = *new Json;
  return null;
}

}  // namespace

// The parser does not say where a value stands, but its input can.
class LineCountingBuffer : public std::streambuf {
 public:
  LineCountingBuffer(absl::string_view text, int64_t first_line)
      : counted_(const_cast<char*>(text.data())), line_(first_line) {
    setg(counted_, counted_, counted_ + text.size());
  }

  // The line of the last character that was read.
  int64_t Line() {
    for (; counted_ + 1 < gptr(); ++counted_) line_ += *counted_ == '\n';
    return line_;
  }

 private:
  char* counted_;
  int64_t line_;
};

class Json::Builder : public nlohmann::json::json_sax_t {
 public:
  explicit Builder(LineCountingBuffer& input) : input_(input) {}

  absl::StatusOr<Json> Take() {
    if (!error_.ok()) return error_;
    return std::move(root_);
  }

  bool null() override { return Add(std::monostate()); }
  bool boolean(bool value) override { return Add(value); }
  bool number_integer(int64_t value) override { return Add<double>(value); }
  bool number_unsigned(uint64_t value) override { return Add<double>(value); }
  bool number_float(double value, const std::string& /*text*/) override {
    return Add(value);
  }
  bool string(std::string& value) override { return Add(value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(size_t /*size*/) override { return Open(Members()); }
  bool start_array(size_t /*size*/) override { return Open(Items()); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }
  bool key(std::string& key) override {
    key_ = key;
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    // The library's message starts with its own idea of the place.
    absl::string_view cause = error.what();
    const size_t dash = cause.find(" - ");
    cause.remove_prefix(dash == cause.npos ? cause.find(']') + 2 : dash + 3);
    error_ = absl::InvalidArgumentError(
        absl::StrCat("line ", input_.Line(), ": not valid JSON: ",
                     model::ToStorableText(
                         cause.substr(0, cause.find("; last read")), 200)));
    return false;
  }

 private:
  template <typename Value>
  bool Add(Value value) {
    if (open_.empty()) {
      last_ = &root_;
    } else if (auto* items = std::get_if<Items>(&open_.back()->value_)) {
      last_ = &items->emplace_back();
    } else {
      Member& member = std::get<Members>(open_.back()->value_).emplace_back();
      member.first = key_;
      last_ = &member.second;
    }
    last_->value_.emplace<Value>(std::move(value));
    last_->line_ = input_.Line();
    return true;
  }

  template <typename Value>
  bool Open(Value value) {
    Add(std::move(value));
    open_.push_back(last_);
    return true;
  }

  bool Close() {
    open_.pop_back();
    return true;
  }

  LineCountingBuffer& input_;
  Json root_;
  Json* last_ = nullptr;
  std::vector<Json*> open_;
  std::string key_;
  absl::Status error_;
};

absl::StatusOr<Json> Json::Parse(absl::string_view text, int64_t first_line) {
  LineCountingBuffer buffer(text, first_line);
  std::istream input(&buffer);
  Builder builder(buffer);
  nlohmann::json::sax_parse(input, &builder);
  return builder.Take();
}

bool Json::is_true() const {
  return std::holds_alternative<bool>(value_) && std::get<bool>(value_);
}

absl::Span<const Json> Json::items() const {
  if (!is_array()) return {};
  return std::get<Items>(value_);
}

absl::Span<const Json::Member> Json::members() const {
  if (!is_object()) return {};
  return std::get<Members>(value_);
}

const Json& Json::operator[](absl::string_view key) const {
  for (const auto& [name, value] : members()) {
    if (name == key) return value;
  }
  return NullJson();
}

const Json& Json::first() const {
  return items().empty() ? NullJson() : items().front();
}

std::string Json::Text() const {
  if (const auto* text = std::get_if<std::string>(&value_)) return *text;
  if (const auto* flag = std::get_if<bool>(&value_)) {
    return *flag ? "true" : "false";
  }
  if (!is_number()) return "";
  const double number = std::get<double>(value_);
  if (std::abs(number) < 1e15 && number == std::trunc(number)) {
    return absl::StrCat(static_cast<int64_t>(number));
  }
  char digits[32];
  return {digits, std::to_chars(digits, std::end(digits), number).ptr};
}

Number Json::ToNumber(Collector& out) const {
  if (is_number()) return {std::get<double>(value_), line_};
  double value = NAN;
  if (!is_null() && !absl::SimpleAtod(Text(), &value)) {
    out.Fail(line_, absl::StrCat(is_array()    ? "an array"
                                 : is_object() ? "an object"
                                               : model::Quote(Text()),
                                 " is not a number"));
    value = NAN;
  }
  return {value, line_};
}

Number Json::NumberAt(absl::string_view key, Collector& out) const {
  const Json& member = (*this)[key];
  return member.line_ == 0 ? Number{NAN, line_} : member.ToNumber(out);
}

std::vector<Number> Json::ToSamples() const {
  std::vector<Number> numbers;
  numbers.reserve(items().size());
  for (const Json& item : items()) {
    const auto* number = std::get_if<double>(&item.value_);
    numbers.push_back({number ? *number : ToDouble(item.Text()), item.line_});
  }
  return numbers;
}

}  // namespace benchwatch::formats
