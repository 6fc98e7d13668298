// Dates and times as people and their tools write them.
#ifndef CORE_FORMATS_SYNTAX_DATES_H_
#define CORE_FORMATS_SYNTAX_DATES_H_

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace benchwatch::formats {

// Whether 01/02/2024 is in January shows only in the other dates of its file.
// So all are observed before any is parsed.
class DateStyle {
 public:
  void Observe(absl::string_view text);

  // Takes a date with or without a time of day, or seconds, milliseconds,
  // microseconds or nanoseconds since 1970. Without a zone, a time is UTC.
  absl::StatusOr<absl::Time> Parse(absl::string_view text) const;

 private:
  bool day_first_ = false;
  bool month_first_ = false;
};

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_SYNTAX_DATES_H_
