// Comma-separated values that are safe to open in a spreadsheet.
#ifndef CORE_REPORT_CSV_H_
#define CORE_REPORT_CSV_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace benchwatch::report {

// Any text as one field, quoted where need be. What a spreadsheet would take
// for a formula gets an apostrophe before it, and control characters become
// visible escapes.
std::string CsvText(absl::string_view text);

// The shortest digits that read back as `number`.
std::string CsvNumber(double number);
// The same, or an empty field.
std::string CsvNumberIf(bool known, double number);

std::string CsvTruth(bool truth);

// "timed_out" for "STATUS_TIMED_OUT", and empty for "STATUS_UNSPECIFIED".
std::string CsvEnum(absl::string_view name);

// One line of fields that the above have made.
std::string CsvLine(const std::vector<std::string>& fields);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_CSV_H_
