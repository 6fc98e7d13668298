// Runs and histories for a spreadsheet: a line for each measurement or point.
#ifndef CORE_REPORT_RUNS_CSV_H_
#define CORE_REPORT_RUNS_CSV_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "benchwatch/v1/run.pb.h"
#include "benchwatch/v1/series.pb.h"

namespace benchwatch::report {

std::string RunCsvHeading();

// Makes the lines. What many of them share is formatted once.
class RunCsv {
 public:
  void StartRun(const v1::Run& run);
  // The line of one of that run's measurements, valid until the next call.
  absl::string_view Line(int64_t series_id, const v1::Series& series,
                         const v1::Measurement& measured);

 private:
  // It starts with the run's fields, which take `run_bytes_`.
  std::string line_;
  size_t run_bytes_ = 0;
  // By id, as a project numbers its series without large gaps.
  std::vector<std::string> series_fields_;
  absl::flat_hash_map<int, std::string> status_fields_;
};

std::string HistoryCsvHeading();

// A line for each point of the series.
std::string HistoryCsvLines(const v1::Series& series);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_RUNS_CSV_H_
