// What the runs of a comparison say besides their numbers: shards, jobs,
// machines and settings.
#ifndef CORE_ANALYSIS_COMPARE_CONTEXT_H_
#define CORE_ANALYSIS_COMPARE_CONTEXT_H_

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "benchwatch/v1/finding.pb.h"
#include "core/analysis/compare/compare.h"

namespace benchwatch::analysis::comparison {

// A job that is not split counts as one shard.
struct Shards {
  int reported = 0;
  int expected = 0;
};

Shards CountShards(const model::Timeline& head);

// Tells which of a baseline's series the head was meant to report.
class HeadJobs {
 public:
  // `input` must outlive this.
  explicit HeadJobs(const ComparisonInput& input);

  // Whether one of the head's CI jobs ran it, at the newest commit of the
  // baseline that this job measured.
  bool Expects(const model::SeriesHistory& series) const;

 private:
  // For each run of the baseline.
  std::vector<bool> expected_runs_;
  int first_expected_run_ = 0;
};

// Gives each CPU model among a comparison's runs a number.
struct Machines {
  // The number for a run that recorded no CPU model.
  static constexpr int kUnknown = 0;

  explicit Machines(const ComparisonInput& input);

  // By index into the timeline's runs.
  std::vector<int> base;
  std::vector<int> head;
};

// How the head's machine and recorded settings differ from the base's. A fact
// that only one side recorded does not count as a difference.
std::vector<v1::Difference> FindDifferences(const ComparisonInput& input);

}  // namespace benchwatch::analysis::comparison

#endif  // CORE_ANALYSIS_COMPARE_CONTEXT_H_
