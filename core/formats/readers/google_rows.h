// The rows of a Google Benchmark report. Its JSON and its console table both
// come here, and so give the same series.
#ifndef CORE_FORMATS_READERS_GOOGLE_ROWS_H_
#define CORE_FORMATS_READERS_GOOGLE_ROWS_H_

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "core/formats/collector.h"

namespace benchwatch::formats {

struct GoogleRow {
  std::string benchmark;
  // "mean", "stddev", "BigO" and so on; empty for a repetition.
  std::string aggregate;
  int64_t line = 0;
  v1::Status status = v1::STATUS_OK;
  // Why it failed or was skipped.
  std::string message;
  // Of both its times.
  std::string unit = "ns";
  Number real_time;
  // "cpu_time" and the counters.
  std::vector<std::pair<std::string, Number>> others;
};

// Adds the repetitions of each benchmark, or else its median or mean.
void AddGoogleRows(absl::Span<const GoogleRow> rows, Collector& out);

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_READERS_GOOGLE_ROWS_H_
