#include "core/backtest/levels.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/types/span.h"
#include "core/analysis/compare/machine_pools.h"
#include "core/analysis/findings/commit_series.h"
#include "core/backtest/method.h"
#include "core/model/status_macros.h"
#include "core/query/series_names.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::backtest {
namespace {

// A series that is not measured at every commit needs a third of each side.
bool KeepsLevel(const analysis::CommitSeries& series) {
  const auto count_before = [&](int commit) {
    return std::ranges::lower_bound(series.commits, commit) -
           series.commits.begin();
  };
  const absl::Span<const double> scores = series.scores;
  const auto before = scores.first(count_before(kMethod.level_before));
  const auto after =
      scores.subspan(count_before(kMethod.level_before + kMethod.most_runs));
  return 3 * std::ssize(before) >= kMethod.level_before &&
         3 * std::ssize(after) >= kMethod.level_after &&
         std::abs(stats::Median(after) - stats::Median(before)) <=
             std::max(kMethod.same_level, stats::NeighbourNoise(before));
}

}  // namespace

absl::StatusOr<absl::flat_hash_set<std::string>> FindUnchangedSeries(
    query::RunStore& store, const PlannedCommit& commit) {
  const query::Index& index = store.index();
  absl::flat_hash_set<std::string> unchanged;
  for (const auto& [whole, at] : commit.places) {
    model::Timeline around = model::Slice(*whole, at - kMethod.level_before,
                                          at + kMethod.later_commits() + 1);
    ASSIGN_OR_RETURN(const model::Runs headers, store.LoadHeaders(around));
    ASSIGN_OR_RETURN(
        auto stored,
        store.LoadObservations(around,
                               query::SeriesOf(index.runs(), around.runs), 0));
    const model::History history =
        query::SeriesNames(index.runs(), index.catalog(), around,
                           index.policy())
            .Assemble(around, std::move(stored));
    const analysis::MachinePools pools(around);
    for (const model::SeriesHistory& series : history.series) {
      if (KeepsLevel(analysis::MakeCommitSeries(series, around, pools))) {
        unchanged.insert(KeyOf(series.series));
      }
    }
  }
  return unchanged;
}

}  // namespace benchwatch::backtest
