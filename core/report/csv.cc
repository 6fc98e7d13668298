#include "core/report/csv.h"

#include <csv.h>

#include <array>
#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/report/characters.h"

namespace benchwatch::report {

std::string CsvText(absl::string_view text) {
  std::string field = Printable(text);
  const absl::string_view start = absl::StripLeadingAsciiWhitespace(field);
  if (!start.empty() && absl::StrContains("=+-@", start.front())) {
    field.insert(0, "'");
  }
  if (field.find_first_of(",;\"") == std::string::npos) return field;
  std::string quoted(2 * field.size() + 2, '\0');
  quoted.resize(
      csv_write(quoted.data(), quoted.size(), field.data(), field.size()));
  return quoted;
}

std::string CsvNumber(double number) {
  std::array<char, 32> digits{};
  char* const begin = digits.data();
  return {begin, std::to_chars(begin, begin + digits.size(), number).ptr};
}

std::string CsvNumberIf(bool known, double number) {
  return known ? CsvNumber(number) : "";
}

std::string CsvTruth(bool truth) { return truth ? "true" : "false"; }

std::string CsvEnum(absl::string_view name) {
  name.remove_prefix(name.find('_') + 1);
  return name == "UNSPECIFIED" ? "" : absl::AsciiStrToLower(name);
}

std::string CsvLine(const std::vector<std::string>& fields) {
  return absl::StrCat(absl::StrJoin(fields, ","), "\n");
}

}  // namespace benchwatch::report
