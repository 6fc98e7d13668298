// One series as the detector sees it: a number for each commit.
#ifndef CORE_ANALYSIS_FINDINGS_COMMIT_SERIES_H_
#define CORE_ANALYSIS_FINDINGS_COMMIT_SERIES_H_

#include <vector>

#include "core/analysis/compare/machine_pools.h"
#include "core/model/history.h"

namespace benchwatch::analysis {

// Maps values to scores, on which noise adds, higher is worse, and a small
// difference is a relative change: logarithms where all values are positive,
// else multiples of a typical value.
class ScoreScale {
 public:
  explicit ScoreScale(const model::SeriesHistory& series);

  double ToScore(double value) const;
  double ToValue(double score) const;
  // The least difference of scores that is a relative `change`.
  double Distance(double change) const;

 private:
  double sign_ = 1;
  // 0 on the logarithmic scale.
  double typical_ = 0;
};

struct CommitSeries {
  ScoreScale scale;
  // The commits that have a value, as indexes into the timeline.
  std::vector<int> commits;
  // At each, the median of its runs, as if on the first model of their pool.
  std::vector<double> values;
  std::vector<double> scores;
  // Each commit's trials, less its score; empty if no commit has several.
  std::vector<std::vector<double>> trials;
};

CommitSeries MakeCommitSeries(const model::SeriesHistory& series,
                              const model::Timeline& timeline,
                              const MachinePools& pools);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_FINDINGS_COMMIT_SERIES_H_
