// Finds the changes in one window of stored runs, in bounded memory.
#ifndef SERVICES_STATISTICS_EXAMINE_H_
#define SERVICES_STATISTICS_EXAMINE_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "benchwatch/v1/finding.pb.h"
#include "core/analysis/findings.h"
#include "core/model/commit_graph.h"
#include "core/model/history.h"
#include "storage/database.h"

namespace benchwatch::statistics {

// Whether the caller has gone, or the server is stopping.
using IsCancelled = absl::FunctionRef<bool()>;

struct Examination {
  int64_t project_id;
  const model::Line& line;
  // With its baselines pinned.
  const analysis::DetectorOptions& options;
  // About how many points are in memory at once.
  int64_t part_points = 250'000;
};

// What analysis::FindChanges gives for the timeline's whole history under the
// policy, as a Detection with nothing else.
absl::StatusOr<v1::Detection> ExamineWindow(storage::Transaction& transaction,
                                            const Examination& examination,
                                            const model::Timeline& timeline,
                                            const analysis::Window& window,
                                            IsCancelled is_cancelled);

}  // namespace benchwatch::statistics

#endif  // SERVICES_STATISTICS_EXAMINE_H_
