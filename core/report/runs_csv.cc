#include "core/report/runs_csv.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "core/model/series.h"
#include "core/model/times.h"
#include "core/report/csv.h"

namespace benchwatch::report {
namespace {

std::string CsvTime(const google::protobuf::Timestamp& time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", model::FromProto(time),
                          absl::UTCTimeZone());
}

std::string CsvStatus(v1::Status status) {
  return absl::AsciiStrToLower(
      absl::StripPrefix(v1::Status_Name(status), "STATUS_"));
}

// From "suite" to "unit", with a comma after each.
std::string CsvSeriesFields(const v1::Series& series) {
  std::string fields =
      CsvLine({CsvText(series.suite()), CsvText(series.benchmark()),
               CsvText(model::FormatParameters(series.parameters())),
               CsvText(series.metric()), CsvText(series.unit())});
  fields.back() = ',';
  return fields;
}

}  // namespace

std::string RunCsvHeading() {
  return CsvLine({"run", "time", "commit", "branch", "pull_request",
                  "environment", "excluded", "suite", "benchmark", "parameters",
                  "metric", "unit", "status", "trials", "value"});
}

void RunCsv::StartRun(const v1::Run& run) {
  line_ = CsvLine(
      {absl::StrCat(run.id()), CsvTime(run.start_time()), CsvText(run.commit()),
       CsvText(run.branch()),
       run.has_pull_request() ? absl::StrCat(run.pull_request().number()) : "",
       CsvText(run.environment()), run.has_exclusion() ? "true" : "false"});
  line_.back() = ',';
  run_bytes_ = line_.size();
}

absl::string_view RunCsv::Line(int64_t series_id, const v1::Series& series,
                               const v1::Measurement& measured) {
  if (series_id >= std::ssize(series_fields_))
    series_fields_.resize(series_id + 1);
  std::string& names = series_fields_[series_id];
  if (names.empty()) names = CsvSeriesFields(series);
  std::string& status = status_fields_[measured.status()];
  if (status.empty()) status = CsvStatus(measured.status());
  line_.resize(run_bytes_);
  absl::StrAppend(&line_, names, status, ",", measured.trials_size(), ",",
                  measured.has_value() ? CsvNumber(measured.value()) : "",
                  "\n");
  return line_;
}

std::string HistoryCsvHeading() {
  return CsvLine({"time", "commit", "environment", "suite", "benchmark",
                  "parameters", "metric", "unit", "status", "runs", "value"});
}

std::string HistoryCsvLines(const v1::Series& series) {
  const std::string names =
      absl::StrCat(CsvText(series.environment()), ",", CsvSeriesFields(series));
  std::string lines;
  for (const v1::Point& point : series.points()) {
    absl::StrAppend(&lines, point.has_time() ? CsvTime(point.time()) : "", ",",
                    CsvText(point.commit()), ",", names,
                    CsvStatus(point.status()), ",", point.run_ids_size(), ",",
                    point.has_value() ? CsvNumber(point.value()) : "", "\n");
  }
  return lines;
}

}  // namespace benchwatch::report
