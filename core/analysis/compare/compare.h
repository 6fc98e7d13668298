// Judges a head against its baseline, for the offline command and the server.
#ifndef CORE_ANALYSIS_COMPARE_COMPARE_H_
#define CORE_ANALYSIS_COMPARE_COMPARE_H_

#include <set>
#include <string>

#include "absl/types/span.h"
#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/policy.pb.h"
#include "core/model/history.h"

namespace benchwatch::analysis {

// The baseline's newest commits come with their samples, as the head does.
inline constexpr int kSampledCommits = 4;

struct CompareOptions {
  // The smallest relative change of interest.
  double min_change = 0.02;
  v1::Policy policy;
  // Whether the rows' sides come with the values that were compared.
  bool with_values = false;
};

// One environment's part of a report.
struct ComparisonInput {
  // Oldest first, ending at the base. May be empty.
  model::History baseline;
  // One commit, with all of its runs: reruns, shards and jobs.
  model::History head;
  // Shards of the same commit that have reported, and are not to be judged
  // here. They only tell what is still pending, and what is missing.
  model::History other_shards;
  // Recent runs of other pull requests for the same branch. They only tell how
  // often a failure happens there.
  model::History other_pull_requests;
  // The branch that the baseline was taken from, if that is known.
  std::string base_branch;
  // True if the base itself has no results, and an ancestor stands in.
  bool base_unmeasured = false;
  // True if the base is another pull request, which is meant to change things.
  // A gain that only its run shows is then taken for real.
  bool stacked = false;
  // True if the head's runs hold their measurements with the base's trials, and
  // are judged by those pairs instead of a baseline.
  bool paired = false;
  // The jobs that choose what they measure, so that nothing is missing from
  // them.
  std::set<std::string> selective_jobs;
  // How many of the head's series the policy left out.
  int ignored_count = 0;
};

// One report over all inputs. Where the head holds only some of its
// shards, it spends only their share of the false-alarm limit. The caller fills
// in the pull request's number.
v1::Comparison Compare(absl::Span<const ComparisonInput> inputs,
                       const CompareOptions& options);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_COMPARE_COMPARE_H_
