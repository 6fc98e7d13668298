#include "core/formats/readers/google_rows.h"

#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"

namespace benchwatch::formats {
namespace {

Name GoogleTime(const GoogleRow& row) {
  return {.benchmark = row.benchmark, .metric = "real_time", .unit = row.unit};
}

Name GoogleMetric(const Name& time, absl::string_view key) {
  if (key == "cpu_time") return time.Auxiliary(key, time.unit);
  if (key == "bytes_per_second") return time.Auxiliary(key, "B/s");
  if (key == "items_per_second") return time.Auxiliary(key, "1/s");
  if (key == "max_bytes_used") return time.Auxiliary("peak_memory", "B");
  if (key == "allocs_per_iter") return time.Auxiliary("allocations", "count");
  const bool bytes = key == "total_allocated_bytes" || key == "net_heap_growth";
  return time.Auxiliary(key, bytes ? "B" : "");
}

void AddGoogleRow(const GoogleRow& row, Collector& out) {
  const Name time = GoogleTime(row);
  if (row.status != v1::STATUS_OK) {
    out.AddOutcome(time, row.status, row.message);
    return;
  }
  const auto add = [&](const Name& series, Number number) {
    row.aggregate.empty() ? out.AddSample(series, number)
                          : out.AddSummary(series, number);
  };
  add(time, row.real_time);
  for (const auto& [key, number] : row.others) {
    add(GoogleMetric(time, key), number);
  }
}

}  // namespace

void AddGoogleRows(absl::Span<const GoogleRow> rows, Collector& out) {
  absl::flat_hash_set<absl::string_view> with_repetitions;
  absl::flat_hash_set<absl::string_view> with_median;
  for (const GoogleRow& row : rows) {
    if (row.aggregate.empty()) with_repetitions.insert(row.benchmark);
    if (row.aggregate == "median") with_median.insert(row.benchmark);
  }
  for (const GoogleRow& row : rows) {
    const std::string& aggregate = row.aggregate;
    if (aggregate == "BigO") {
      out.Warn(row.line, "skipped a fit of complexity", row.benchmark);
    }
    if (!aggregate.empty() && with_repetitions.contains(row.benchmark)) {
      continue;
    }
    if (aggregate == "mean" && with_median.contains(row.benchmark)) {
      out.AddSummary(GoogleTime(row).Auxiliary("mean_time", row.unit),
                     row.real_time);
    } else if (aggregate.empty() || aggregate == "median" ||
               aggregate == "mean") {
      AddGoogleRow(row, out);
    }
  }
}

}  // namespace benchwatch::formats
