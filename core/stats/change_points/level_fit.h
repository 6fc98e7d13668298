// Fits a piecewise-constant level to a series by penalised maximum likelihood,
// with a BIC-like penalty for each change. Changes are kept however small they
// are.
#ifndef CORE_STATS_CHANGE_POINTS_LEVEL_FIT_H_
#define CORE_STATS_CHANGE_POINTS_LEVEL_FIT_H_

#include <vector>

#include "absl/types/span.h"
#include "core/stats/change_points/changes.h"
#include "core/stats/change_points/partition.h"
#include "core/stats/change_points/steps.h"

namespace benchwatch::stats {

// The probabilities of places that have these log-likelihoods.
std::vector<double> SharesOfPlaces(absl::Span<const double> nats);

// The location of a change whose places from `first` on have these
// log-likelihoods.
ChangeLocation Locate(int first, absl::Span<const double> nats);

class LevelFit {
 public:
  // Fits the levels, learns the noise from the residuals, and fits the levels
  // again. `values` must not be empty, and must outlive the fit. Noise far
  // below `min_step` is ignored.
  LevelFit(absl::Span<const double> values, double min_step);

  // A standard deviation that neither steps nor spikes inflate.
  double noise() const { return noise_; }
  std::vector<Segment> Segments() const;
  // Where the segment with this index, which is not the first, starts.
  ChangeLocation LocationOf(int index) const;
  // The log-likelihood ratio of that change against no change.
  double EvidenceOf(int index) const;

 private:
  struct Stretch {
    int begin = 0;
    int end = 0;
    Level level;

    int size() const { return end - begin; }
  };

  Stretch MakeStretch(int begin, int end) const;
  void SetStarts(const std::vector<int>& starts);
  std::vector<int> CellResiduals() const;
  void Join(int index);
  void JoinShortStretches();
  void SplitOffRuns();
  void Prune();
  absl::Span<const int> CellsOf(const Stretch& stretch) const;
  std::vector<int> StartGains(int index) const;
  double Strength(int index) const;

  absl::Span<const double> values_;
  double noise_;
  std::vector<int> cells_;
  GainTable table_;
  std::vector<Stretch> stretches_;
};

}  // namespace benchwatch::stats

#endif  // CORE_STATS_CHANGE_POINTS_LEVEL_FIT_H_
