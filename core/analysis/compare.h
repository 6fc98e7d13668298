// Judges a head against its baseline, for the offline command and the server.
#ifndef CORE_ANALYSIS_COMPARE_H_
#define CORE_ANALYSIS_COMPARE_H_

#include <string>
#include <vector>

#include "absl/types/span.h"
#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/policy.pb.h"
#include "core/model/commit_graph.h"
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
  // Whether the rows' sides come with the values that were compared.
  bool with_values = false;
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
  // Recent runs of other pull requests for the same branch. They only tell how
  // often a failure happens there.
  model::History other_pull_requests;
  // The branch that the baseline was taken from, if that is known.
  std::string base_branch;
  // True if the base itself has no results, and an ancestor stands in.
  bool base_unmeasured = false;
  // True if the head's runs hold their measurements with the base's trials, and
  // are judged by those pairs instead of a baseline.
  bool paired = false;
  // How many of the head's series the policy left out.
  int ignored_count = 0;
};

// The newest of `runs` that can be a contest's `other_pull_requests`. Only
// those of `head`'s environment count.
std::vector<const v1::Run*> ChooseOtherPullRequests(
    std::vector<const v1::Run*> runs, const v1::Run& head,
    const std::string& default_branch);

// Whether ApplyPolicyToContest reads its lines.
bool NeedsLines(const v1::Policy& policy, const Contest& contest);

// Lines along the base branch. Neither need begin before the baseline's
// commits.
struct ContestLines {
  // Ends at the baseline's newest commit.
  model::Line to_baseline;
  // Ends at ForkOf the newest head run.
  model::Line to_fork;
};

// The base that a pull request names, perhaps abbreviated; else the commit.
const std::string& ForkOf(const v1::Run& head);

// Renames, ignores, directs and cuts the contest's series. Compare expects it.
void ApplyPolicyToContest(const v1::Policy& policy, const ContestLines& lines,
                          Contest& contest);

// One report over all contests. Where the head holds only some of its shards,
// it spends only their share of the false-alarm limit. The caller fills in the
// pull request's number.
v1::Comparison Compare(absl::Span<const Contest> contests,
                       const CompareOptions& options);

// Compare on normalised runs: `base` is one result or a whole history. The
// head's other shards, and other pull requests, may be among `others`.
v1::Comparison CompareRuns(const model::Runs& base, const model::Runs& head,
                           const CompareOptions& options,
                           const model::Runs& others = {});

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_COMPARE_H_
