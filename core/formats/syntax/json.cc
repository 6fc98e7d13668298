#include "core/formats/syntax/json.h"

#include <charconv>
#include <cmath>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/formats/input_limits.h"
#include "core/formats/syntax/numbers.h"
#include "core/model/text.h"
#include "rapidjson/error/en.h"
#include "rapidjson/reader.h"

namespace benchwatch::formats {
namespace {

const Json& NullJson() {
  static const Json& null = *new Json;
  return null;
}

}  // namespace

// Makes a Json of RapidJSON's events. Returning false stops the parser.
class Json::Builder
    : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Builder> {
 public:
  Builder(absl::string_view text, int64_t first_line)
      : text_(text), line_(first_line) {}

  absl::StatusOr<Json> Build() {
    // RapidJSON's own conversion of numbers is not exact.
    constexpr unsigned kFlags =
        rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag;
    const rapidjson::ParseResult result =
        rapidjson::Reader().Parse<kFlags>(input_, *this);
    if (!result.IsError()) return std::move(root_);
    const absl::string_view cause =
        refusal_.empty() ? rapidjson::GetParseError_En(result.Code())
                         : absl::string_view(refusal_);
    return absl::InvalidArgumentError(
        absl::StrCat("line ", LineAt(result.Offset()),
                     ": not valid JSON: ", absl::StripSuffix(cause, ".")));
  }

  bool Null() { return Add(std::monostate()); }
  bool Bool(bool value) { return Add(value); }
  bool RawNumber(const char* data, rapidjson::SizeType size, bool /*copy*/) {
    double value = 0;
    return absl::SimpleAtod({data, size}, &value) && Add(value);
  }
  bool String(const char* data, rapidjson::SizeType size, bool /*copy*/) {
    return AcceptText({data, size}) && Add(std::string(data, size));
  }
  bool Key(const char* data, rapidjson::SizeType size, bool /*copy*/) {
    key_ = {data, size};
    return AcceptText(key_);
  }
  bool StartObject() { return Open(Members()); }
  bool StartArray() { return Open(Items()); }
  bool EndObject(rapidjson::SizeType /*size*/) { return Close(); }
  bool EndArray(rapidjson::SizeType /*size*/) { return Close(); }

 private:
  // Offsets only grow, so each byte is looked at once.
  int64_t LineAt(size_t offset) {
    for (; next_line_feed_ < offset; ++line_) {
      next_line_feed_ = text_.find('\n', next_line_feed_ + 1);
    }
    return line_;
  }

  // RapidJSON lets an escaped lone surrogate through, as bytes that are not
  // UTF-8.
  bool AcceptText(absl::string_view text) {
    if (model::IsStorableText(text) || absl::StrContains(text, '\0')) {
      return true;
    }
    refusal_ = "a string has half of a surrogate pair";
    return false;
  }

  template <typename Value>
  bool Add(Value value) {
    if (open_.empty()) {
      last_ = &root_;
    } else if (auto* items = std::get_if<Items>(&open_.back()->value_)) {
      last_ = &items->emplace_back();
    } else {
      Member& member = std::get<Members>(open_.back()->value_).emplace_back();
      member.first.assign(key_.data(), key_.size());
      last_ = &member.second;
    }
    last_->value_.emplace<Value>(std::move(value));
    last_->line_ = LineAt(input_.Tell());
    return true;
  }

  template <typename Value>
  bool Open(Value value) {
    Add(std::move(value));
    open_.push_back(last_);
    if (open_.size() <= kMaxNesting) return true;
    refusal_ = "it is nested too deeply";
    return false;
  }

  bool Close() {
    open_.pop_back();
    return true;
  }

  const absl::string_view text_;
  // Strings are decoded in place, which is quicker even with this copy.
  std::string copy_{text_};
  rapidjson::InsituStringStream input_{copy_.data()};
  int64_t line_;
  size_t next_line_feed_ = text_.find('\n');
  Json root_;
  Json* last_ = nullptr;
  std::vector<Json*> open_;
  absl::string_view key_;
  std::string refusal_;
};

absl::StatusOr<Json> Json::Parse(absl::string_view text, int64_t first_line) {
  return Builder(text, first_line).Build();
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

int Json::Count() const {
  const double* number = std::get_if<double>(&value_);
  return number != nullptr && *number >= 1 && *number <= 1e6
             ? static_cast<int>(*number)
             : 0;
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
    out.Fail(line_,
             absl::StrCat(is_array()    ? "an array"
                          : is_object() ? "an object"
                                        : model::Quote(Text()),
                          " is not a number; write one, or null for none"));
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
