// Numbers as people and their locales write them.
#ifndef CORE_FORMATS_SYNTAX_NUMBERS_H_
#define CORE_FORMATS_SYNTAX_NUMBERS_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace benchwatch::formats {

// A number as programs print it, or NaN if `text` is none.
double ToDouble(absl::string_view text);

// "1,234.5" or "1234.5", or NaN: for tools whose commas always group digits.
double GroupedToDouble(absl::string_view text);

// Seconds from "1:02:03" or "2:03.50", or NaN.
double ClockToSeconds(absl::string_view text);

// What "k" or "K", "M", "Gi", "m", "u" and so on multiply by: 1 for no prefix,
// and NaN for an unknown one.
double PrefixFactor(absl::string_view prefix);

// True for "NaN", "n/a", "-", "<not counted>" and the like.
bool MeansNoNumber(absl::string_view text);

struct Quantity {
  double value = 0;
  // Empty for a bare number.
  std::string unit;
};

// Whether "1,234" is about one or about a thousand shows only in the other
// numbers of its file. So all are observed before any is parsed.
class NumberStyle {
 public:
  void Observe(absl::string_view text);
  void NoteDecimalPoint() { point_ = true; }
  // Takes the comma as the decimal mark unless a number showed otherwise.
  void PreferDecimalComma() { comma_ |= !point_; }
  // True if some number showed what the decimal mark is.
  bool known() const { return point_ != comma_; }

  // A number, perhaps with a known unit after it. The error quotes `text`, and
  // is FailedPrecondition if it is a number, but an ambiguous one.
  absl::StatusOr<Quantity> Parse(absl::string_view text) const;

 private:
  bool point_ = false;
  bool comma_ = false;
};

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_SYNTAX_NUMBERS_H_
