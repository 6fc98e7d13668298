// The findings and incidents of a branch, from files and on a server alike.
#ifndef CORE_QUERY_DETECT_H_
#define CORE_QUERY_DETECT_H_

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/analysis/findings/findings.h"
#include "core/query/run_store.h"

namespace benchwatch::query {

// Keeps each window's changes from one detection to the next, so that a new run
// costs only the windows that it touches.
class WindowCache {
 public:
  virtual ~WindowCache() = default;

  // What else the results depend on, such as the version of the policy.
  virtual int64_t version() const = 0;
  // Forgets the windows with other fingerprints, and returns those with these.
  virtual absl::StatusOr<absl::flat_hash_map<std::string, v1::Detection>> Keep(
      const std::vector<std::string>& fingerprints) = 0;
  virtual absl::Status Add(const std::string& fingerprint,
                           const v1::Detection& changes) = 0;
};

struct DetectOptions {
  // The smallest relative change of interest.
  double min_change = analysis::DetectorOptions().min_change;
  // How many threads work at once; 0 for one on each core.
  int threads = 0;
  // With a cache, the store is asked by one thread, for one window at a time.
  WindowCache* cache = nullptr;
  // About how many points of a window are in memory at once. It decides which
  // series are examined together, so files and servers must agree on it.
  int64_t part_points = 250'000;
  // Asked between parts.
  std::function<bool()> is_cancelled = [] { return false; };
};

struct BranchFindings {
  // In commit order.
  std::vector<v1::Finding> findings;
  // Oldest first.
  std::vector<analysis::IncidentGroup> incidents;
  // How many series were examined.
  int series_count = 0;
};

absl::StatusOr<BranchFindings> FindOnBranch(RunStore& store,
                                            const BranchHistory& branch,
                                            const DetectOptions& options);

// The same as one message. An empty `branch` means the default one.
absl::StatusOr<v1::Detection> Detect(RunStore& store, absl::string_view branch,
                                     const DetectOptions& options = {});

}  // namespace benchwatch::query

#endif  // CORE_QUERY_DETECT_H_
