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

std::string RunCsv(const v1::Run& run) {
  const std::string time =
      absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", model::FromProto(run.start_time()),
                       absl::UTCTimeZone());
  const std::string pull_request =
      run.has_pull_request() ? absl::StrCat(run.pull_request().number()) : "";
  std::string lines;
  for (const v1::Measurement& measured : run.measurements()) {
    lines += CsvLine({absl::StrCat(run.id()), time, CsvText(run.commit()),
                      CsvText(run.branch()), pull_request,
                      CsvText(run.environment()),
                      run.has_exclusion() ? "true" : "false",
                      CsvText(measured.suite()), CsvText(measured.benchmark()),
                      CsvText(model::FormatParameters(measured.parameters())),
                      CsvText(measured.metric()), CsvText(measured.unit()),
                      absl::AsciiStrToLower(absl::StripPrefix(
                          v1::Status_Name(measured.status()), "STATUS_")),
                      absl::StrCat(measured.trials_size()),
                      measured.has_value() ? CsvNumber(measured.value()) : ""});
  }
  return lines;
}

}  // namespace benchwatch::report
