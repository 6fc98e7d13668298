// Judges a head against its baseline, for the offline command and the server.
// core/query/compare.h chooses and loads the runs of both sides. Compare then
// takes them through these stages; the files are in this folder unless a path
// is given.
//
//  1. Match the series of the two sides by name, and make a row for each. Mark
//     the new and the missing (input.cc, likely_renames.cc).
//  2. Find each row's threshold, and whether it gates (core/policy/gating.cc).
//  3. Choose a test that suits the row's data (ChooseMethod in values.cc), and
//     run it: a plain difference for exact values, Yuen's test for trials and
//     samples (core/stats/significance/two_sample.cc), or the gate where there
//     is a history (history.cc, core/stats/gate/). Counts of instructions have
//     a test of their own (counts.cc).
//  4. Turn the test's result into the row's verdict and reason (row.cc).
//  5. Revise rows for what their values do not show (InputJudge::Finish in
//     input.cc): failures (failures.cc), CPU time that bought a better wall
//     time (resources.cc), and renames (renames.cc).
//  6. Apply budgets and ratio limits (limits.cc).
//  7. Sort the rows, and derive the overall verdict (verdict.cc).
//
// Runs that measured their own base, as `ab` does, go through paired.cc and
// paired_row.cc in place of stages 1 to 5. After stage 7, core/query/compare.cc
// excuses the slowdowns that people accepted (acceptance.cc).
//
// Where a new rule goes:
//  - A new statistical test is a function in core/stats/significance/ that
//    returns a TestResult, and a case of ChooseMethod.
//  - A rule that overrides some rows' verdicts is a file like resources.cc.
//    Call it from InputJudge::Finish, and from paired.cc if it holds for `ab`
//    too.
//  - A rule about the report as a whole goes in verdict.cc.
//
// Their tests are in tests/core/analysis/compare/.
#ifndef CORE_ANALYSIS_COMPARE_COMPARE_H_
#define CORE_ANALYSIS_COMPARE_COMPARE_H_

#include <algorithm>
#include <set>
#include <string>

#include "absl/types/span.h"
#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/policy.pb.h"
#include "core/model/history.h"
#include "core/policy/gating.h"

namespace benchwatch::analysis {

// The baseline's newest commits come with their samples, as the head does.
inline constexpr int kSampledCommits = 4;

struct CompareOptions {
  void LowerThresholdsTo(double change) {
    min_change = std::min(min_change, change);
    min_count_change = std::min(min_count_change, change);
  }

  // The smallest relative change of interest.
  double min_change = 0.02;
  v1::Policy policy;
  // Whether the rows' sides come with the values that were compared.
  bool with_values = false;
  // In place of `min_change`, for counts of instructions.
  double min_count_change = policy::kCountThreshold;
};

// One environment's part of a report.
struct ComparisonInput {
  // Oldest first, ending at the base. May be empty.
  model::History baseline;
  // One commit, with all of its runs: reruns, shards and jobs.
  model::History head;
  // Shards of the same commit that have reported, and are not to be judged
  // here. They are used only to find pending shards and missing series.
  model::History other_shards;
  // Recent runs of other pull requests for the same branch. They are used only
  // to see how often a failure happens without this change.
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

// Returns one report for all inputs. If the head holds only some of its shards,
// the report uses only their share of the allowed false-alarm rate. The caller
// fills in the pull request's number.
v1::Comparison Compare(absl::Span<const ComparisonInput> inputs,
                       const CompareOptions& options);

// The same without an overall verdict, and with the rows not yet sorted.
v1::Comparison JudgeRows(absl::Span<const ComparisonInput> inputs,
                         const CompareOptions& options);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_COMPARE_COMPARE_H_
