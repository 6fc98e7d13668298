// Reads both sides of one environment's comparison.
#ifndef CORE_QUERY_COMPARISON_LOADER_H_
#define CORE_QUERY_COMPARISON_LOADER_H_

#include <deque>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/analysis/compare/compare.h"
#include "core/query/base.h"
#include "core/query/run_store.h"

namespace benchwatch::query {

// `store` must outlive the loader. The loader must outlive the inputs that it
// returns, which point into it.
class ComparisonLoader {
 public:
  explicit ComparisonLoader(RunStore& store) : store_(store) {}

  // With the policy applied. `head` holds the repeats of one environment, and
  // `base` is null if they are judged by their own pairs of trials.
  absl::StatusOr<analysis::ComparisonInput> Load(
      model::Timeline head, absl::Span<const int> other_shards,
      const Base* base);

 private:
  absl::Status LoadBaseline(const Base& base, const SeriesNames& names,
                            analysis::ComparisonInput& input);
  absl::Status LoadOtherPullRequests(const SeriesNames& names,
                                     analysis::ComparisonInput& input);
  absl::StatusOr<model::History> LoadRepeats(model::Timeline repeats,
                                             const SeriesNames& names,
                                             int sampled_commits);
  absl::Status LoadHeaders(model::Timeline& timeline);
  // Gives the runs from `first_commit` on their measurements: all with `all`,
  // else those in which a series failed more than once, perhaps in two ways.
  absl::Status LoadTrials(model::History& history, int first_commit, bool all);

  RunStore& store_;
  std::deque<model::Runs> headers_;
  std::deque<v1::Run> whole_runs_;
};

}  // namespace benchwatch::query

#endif  // CORE_QUERY_COMPARISON_LOADER_H_
