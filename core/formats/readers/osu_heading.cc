#include "core/formats/readers/osu_heading.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "core/formats/syntax/match.h"

namespace benchwatch::formats {
namespace {

std::string InSnakeCase(absl::string_view words) {
  static const LazyRE2 kNotWord = {"[^a-z0-9]+"};
  std::string name = absl::AsciiStrToLower(words);
  RE2::GlobalReplace(&name, *kNotWord, "_");
  return std::string(absl::StripSuffix(name, "_"));
}

// Versions head the same numbers differently, which must not split a series.
std::string OsuMetric(absl::string_view heading, absl::string_view unit) {
  const std::string metric(absl::StripPrefix(InSnakeCase(heading), "avg_"));
  if (unit == "Messages/s") return "message_rate";
  const bool bandwidth = metric.empty() || metric == "bi_bandwidth";
  return bandwidth ? "bandwidth" : metric;
}

}  // namespace

void ReadOsuSetting(absl::string_view line,
                    std::map<std::string, std::string>& parameters) {
  static const LazyRE2 kNamed = {
      R"(# (Datatype|Window creation|Synchronization): (\S+?)\.?)"};
  static const LazyRE2 kPairs = {
      R"(# \[ pairs: (\d+) \] \[ window size: (\w+) \])"};
  static const LazyRE2 kBuffers = {
      R"(# Send Buffer on .*\((\w+)\) and Receive Buffer on .*\((\w+)\))"};
  std::string first;
  std::string second;
  if (Matches(line, kNamed, &first, &second)) {
    parameters[InSnakeCase(first)] = second;
  } else if (Matches(line, kPairs, &first, &second)) {
    parameters["pairs"] = first;
    parameters["window"] = second;
  } else if (Matches(line, kBuffers, &first, &second)) {
    parameters["buffers"] = first + "-" + second;
  }
}

std::vector<OsuColumn> ParseOsuColumns(absl::string_view line) {
  // Names hold spaces and can touch, so a column ends with its unit.
  static const LazyRE2 kColumn = {
      R"(\s*(?:(Size|Transmit Size|Iterations|Validation|Errors)\b|(MB/s|Messages/s)|)"
      R"(([A-Za-z][\w. -]*?) ?\(([mun]?s|%|[KMG]?B/s)\)))"};
  absl::ConsumePrefix(&line, "#");
  re2::StringPiece rest = Piece(line);
  std::vector<OsuColumn> columns;
  std::string word, rate, heading, unit;
  while (RE2::Consume(&rest, *kColumn, &word, &rate, &heading, &unit)) {
    unit += rate;
    columns.push_back({OsuMetric(word + heading, unit), unit});
  }
  const bool measures = std::ranges::any_of(
      columns, [](const OsuColumn& column) { return !column.unit.empty(); });
  return measures && rest.empty() ? columns : std::vector<OsuColumn>();
}

}  // namespace benchwatch::formats
