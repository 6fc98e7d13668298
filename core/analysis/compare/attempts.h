// How the trials of a series ended, run by run.
#ifndef CORE_ANALYSIS_COMPARE_ATTEMPTS_H_
#define CORE_ANALYSIS_COMPARE_ATTEMPTS_H_

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "benchwatch/v1/policy.pb.h"
#include "core/model/history.h"

namespace benchwatch::analysis::comparison {

// Trials that failed in one way.
struct FailureGroup {
  v1::Status status = v1::STATUS_FAILED;
  // As Observation::failure_code, but 0 for any time-out.
  int code = 0;
  int count = 0;
};

// One run of one series.
struct Attempt {
  const v1::Run* run = nullptr;
  bool has_value = false;
  int trial_count = 0;
  // Empty if none failed.
  std::vector<FailureGroup> failure_groups;
};

// An Observation records only how its first failed trial ended. This class
// looks up the other trials, in the runs whose measurements were loaded.
class AttemptReader {
 public:
  // `policy` must outlive this.
  explicit AttemptReader(const v1::Policy& policy) : policy_(policy) {}

  // `key` is the SeriesKey of the series' present name.
  std::vector<Attempt> Read(absl::Span<const model::Observation> observations,
                            const model::Timeline& timeline,
                            const std::string& key);

 private:
  using ByKey = absl::flat_hash_map<std::string, std::vector<FailureGroup>>;

  const ByKey& FailureGroupsIn(const v1::Run& run);

  const v1::Policy& policy_;
  absl::flat_hash_map<const v1::Run*, ByKey> by_run_;
};

}  // namespace benchwatch::analysis::comparison

#endif  // CORE_ANALYSIS_COMPARE_ATTEMPTS_H_
