// Reads through many runs with their measurements, in few queries.
#ifndef STORAGE_RUNS_RUN_SCAN_H_
#define STORAGE_RUNS_RUN_SCAN_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "benchwatch/v1/run.pb.h"
#include "benchwatch/v1/series.pb.h"
#include "core/query/id_set.h"
#include "storage/database/database.h"
#include "storage/projects/projects.h"

namespace benchwatch::storage {

struct ScannedRun {
  // With its id, and without ancestry and measurements.
  v1::Run run;
  absl::Time receive_time;
  std::string content_digest;
  query::IdSet claims;
  query::IdSet series;
  // 0 unless the samples are read.
  int64_t sample_bytes = 0;
};

struct ScanOptions {
  // Unset for all runs.
  std::optional<std::vector<int64_t>> run_ids;
  // If false, trials lack their samples.
  bool samples = true;
};

struct RunVisitor {
  std::function<absl::Status(const ScannedRun&)> start;
  // Follows for each of that run's measurements, in the order of their names.
  // The measurement lacks its series' identity, and may be taken.
  std::function<absl::Status(int64_t series_id, const v1::Series&,
                             v1::Measurement&)>
      measurement;
};

// In the order of the runs' ids. It holds only a batch of them at a time.
absl::Status ScanRuns(Transaction& transaction, const Project& project,
                      const ScanOptions& options, const RunVisitor& visitor);

}  // namespace benchwatch::storage

#endif  // STORAGE_RUNS_RUN_SCAN_H_
