// JSON values that know their lines, and that never throw.
#ifndef CORE_FORMATS_SYNTAX_JSON_H_
#define CORE_FORMATS_SYNTAX_JSON_H_

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/formats/collector.h"

namespace benchwatch::formats {

// Asking for what a value is not gives something empty.
class Json {
 public:
  using Member = std::pair<std::string, Json>;

  // `text` starts on `first_line` of its file. An error names its line.
  static absl::StatusOr<Json> Parse(absl::string_view text, int64_t first_line);

  int64_t line() const { return line_; }
  bool is_null() const { return value_.index() == 0; }
  bool is_number() const { return std::holds_alternative<double>(value_); }
  bool is_array() const { return std::holds_alternative<Items>(value_); }
  bool is_object() const { return std::holds_alternative<Members>(value_); }
  bool is_true() const;

  absl::Span<const Json> items() const;
  // In the order of the file.
  absl::Span<const Member> members() const;
  // Null if there is no such member, or no item.
  const Json& operator[](absl::string_view key) const;
  const Json& first() const;
  bool Has(absl::string_view key) const { return !(*this)[key].is_null(); }

  // A string, a number or a Boolean as text.
  std::string Text() const;
  // A whole number from 1 to a million, or else 0.
  int Count() const;

  // This value as a number, which may stand in a string. Null is NaN, and
  // anything else makes `out` fail.
  Number ToNumber(Collector& out) const;
  // The same for a member, which may be missing.
  Number NumberAt(absl::string_view key, Collector& out) const;
  // The items as samples, with NaN for each that is no number.
  std::vector<Number> ToSamples() const;

 private:
  class Builder;
  using Items = std::vector<Json>;
  using Members = std::vector<Member>;

  std::variant<std::monostate, bool, double, std::string, Items, Members>
      value_;
  int64_t line_ = 0;
};

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_SYNTAX_JSON_H_
