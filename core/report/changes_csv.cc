#include "core/report/changes_csv.h"

#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "core/model/series.h"
#include "core/report/comparison_notes.h"
#include "core/report/csv.h"
#include "core/report/numbers.h"

namespace benchwatch::report {
namespace {

template <typename Named>
std::string SeriesCsv(const Named& named) {
  return absl::StrCat(CsvText(named.suite()), ",", CsvText(named.benchmark()),
                      ",", CsvText(model::FormatParameters(named.parameters())),
                      ",", CsvText(named.metric()), ",",
                      CsvText(named.environment()), ",", CsvText(named.unit()));
}

template <typename Changed>
std::string ChangeCsv(const Changed& changed) {
  return absl::StrCat(
      CsvNumberIf(changed.has_change(), changed.change()), ",",
      CsvNumberIf(changed.has_interval(), changed.interval().low()), ",",
      CsvNumberIf(changed.has_interval(), changed.interval().high()));
}

template <typename Judged>
std::string JudgementCsv(const Judged& row) {
  return absl::StrCat(
      CsvEnum(v1::Verdict_Name(row.verdict())), ",", ChangeCsv(row), ",",
      CsvNumberIf(row.has_detectable_change(), row.detectable_change()), ",",
      CsvTruth(row.accepted()), ",", CsvText(ExplainRow(row)));
}

}  // namespace

std::string ComparisonCsv(const v1::Comparison& comparison) {
  std::string csv =
      "suite,benchmark,parameters,metric,environment,unit,auxiliary,base,head,"
      "method,verdict,change,change_low,change_high,detectable_change,accepted,"
      "reason\n";
  for (const v1::SuiteRow& suite : comparison.suite_rows()) {
    v1::Row name;
    name.set_suite(suite.suite());
    name.set_environment(suite.environment());
    csv += CsvLine({SeriesCsv(name), CsvTruth(false), "", "", "suite",
                    JudgementCsv(suite)});
  }
  for (const v1::Row& row : comparison.rows()) {
    csv += CsvLine({SeriesCsv(row), CsvTruth(row.auxiliary()),
                    CsvNumberIf(row.base().has_value(), row.base().value()),
                    CsvNumberIf(row.head().has_value(), row.head().value()),
                    CsvText(row.method()), JudgementCsv(row)});
  }
  return csv;
}

std::string FindingsCsv(const v1::Detection& detection) {
  absl::flat_hash_map<int64_t, v1::Disposition> decided;
  for (const v1::Incident& incident : detection.incidents()) {
    decided[incident.id()] = incident.disposition();
  }
  std::string csv =
      "suite,benchmark,parameters,metric,environment,unit,auxiliary,kind,"
      "effect,"
      "commit,date,before,after,change,change_low,change_high,provisional,"
      "recovered_by,incident,disposition\n";
  for (const v1::Finding& finding : detection.changes()) {
    const int64_t incident = finding.incident_id();
    csv += CsvLine(
        {SeriesCsv(finding), CsvTruth(finding.auxiliary()),
         CsvEnum(v1::Kind_Name(finding.kind())),
         CsvEnum(v1::Effect_Name(finding.effect())), CsvText(finding.commit()),
         FormatDate(finding.commit_time()),
         CsvNumberIf(finding.has_before(), finding.before()),
         CsvNumberIf(finding.has_after(), finding.after()), ChangeCsv(finding),
         CsvTruth(finding.provisional()), CsvText(finding.recovery().commit()),
         incident == 0 ? "" : absl::StrCat(incident),
         CsvEnum(v1::Disposition_Name(decided[incident]))});
  }
  return csv;
}

}  // namespace benchwatch::report
