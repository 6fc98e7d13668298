#include "core/report/runs_csv.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "core/model/series.h"
#include "core/model/times.h"
#include "core/report/csv.h"

namespace benchwatch::report {

std::string RunCsvHeading() {
  return CsvLine({"run", "time", "commit", "branch", "pull_request",
                  "environment", "excluded", "suite", "benchmark", "parameters",
                  "metric", "unit", "status", "trials", "value"});
}

void RunCsv::StartRun(const v1::Run& run) {
  line_ = CsvLine(
      {absl::StrCat(run.id()),
       absl::FormatTime("%Y-%m-%dT%H:%M:%SZ",
                        model::FromProto(run.start_time()),
                        absl::UTCTimeZone()),
       CsvText(run.commit()), CsvText(run.branch()),
       run.has_pull_request() ? absl::StrCat(run.pull_request().number()) : "",
       CsvText(run.environment()), run.has_exclusion() ? "true" : "false"});
  line_.back() = ',';
  run_bytes_ = line_.size();
}

absl::string_view RunCsv::Line(int64_t series_id, const v1::Series& series,
                               const v1::Measurement& measured) {
  std::string& names = series_fields_[series_id];
  if (names.empty()) {
    names = CsvLine({CsvText(series.suite()), CsvText(series.benchmark()),
                     CsvText(model::FormatParameters(series.parameters())),
                     CsvText(series.metric()), CsvText(series.unit())});
    names.back() = ',';
  }
  std::string& status = status_fields_[measured.status()];
  if (status.empty()) {
    status = absl::AsciiStrToLower(
        absl::StripPrefix(v1::Status_Name(measured.status()), "STATUS_"));
  }
  line_.resize(run_bytes_);
  absl::StrAppend(&line_, names, status, ",", measured.trials_size(), ",",
                  measured.has_value() ? CsvNumber(measured.value()) : "",
                  "\n");
  return line_;
}

}  // namespace benchwatch::report
