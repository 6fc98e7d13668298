// Judges a head against its baseline, for the offline command and the server.
#ifndef CORE_ANALYSIS_COMPARE_H_
#define CORE_ANALYSIS_COMPARE_H_

#include "absl/types/span.h"
#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/policy.pb.h"
#include "core/model/history.h"

namespace benchwatch::analysis {

// A baseline is the base and its measured ancestors, at most this many...
inline constexpr int kBaselineCommits = 100;
// ...of which the newest, like the head, come with their samples.
inline constexpr int kSampledCommits = 4;

struct CompareOptions {
  // The smallest relative change of interest.
  double min_change = 0.02;
  v1::Policy policy;
};

// One environment's part of a report.
struct Contest {
  // Oldest first, ending at the base. May be empty.
  model::History baseline;
  // One commit, with all of its runs: reruns, shards and jobs.
  model::History head;
  // Shards of the same commit that have reported, and are not to be judged
  // here. They only tell what is still pending, and what is missing.
  model::History other_shards;
};

// One report over all contests. Where the head holds only some of its shards,
// it spends only their share of the false-alarm limit. The caller fills in the
// pull request's number.
v1::Comparison Compare(absl::Span<const Contest> contests,
                       const CompareOptions& options);

// Compare on normalised runs: `base` is one result or a whole history.
v1::Comparison CompareRuns(const model::Runs& base, const model::Runs& head,
                           const CompareOptions& options);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_COMPARE_H_
