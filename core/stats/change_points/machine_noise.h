// How much slower or faster than usual a machine was at each commit: a model
// with one common factor. The factor is the median of some series' residuals
// about their own levels, so a step that most of them have is no part of it.
// Nor is one that only the factor shows, which is taken out in turn.
#ifndef CORE_STATS_CHANGE_POINTS_MACHINE_NOISE_H_
#define CORE_STATS_CHANGE_POINTS_MACHINE_NOISE_H_

#include <cstddef>
#include <vector>

#include "absl/types/span.h"
#include "core/stats/change_points/changes.h"
#include "core/stats/change_points/suite.h"

namespace benchwatch::stats {

// Those of one machine's series that stand for it, evenly spaced among the ones
// that vary from run to run. None if these are too few. Both lists are of
// indexes into `suite`.
std::vector<size_t> ChooseSample(absl::Span<const SuiteSeries> suite,
                                 absl::Span<const size_t> members);

class MachineNoise {
 public:
  // `changes` are those that the sample's series show alone, at their indexes.
  MachineNoise(absl::Span<const SuiteSeries> suite,
               absl::Span<const size_t> sample,
               absl::Span<const Changes> changes);

  // The next two are 0 at a commit that too few series measured.
  double At(int commit) const { return ValueAt(noise_, commit); }
  // The size of the factor's step near the commit, if that is not confirmed.
  double ProvisionalStepAt(int commit) const {
    return ValueAt(provisional_steps_, commit);
  }

  // What multiple of the noise the series has, by least absolute deviations on
  // the changes between commits. 0 if removing it would gain little.
  double LoadingOf(const SuiteSeries& series) const;

 private:
  static double ValueAt(const std::vector<double>& values, int commit) {
    return commit < std::ssize(values) ? values[commit] : 0;
  }

  // By commit.
  std::vector<double> noise_;
  std::vector<double> provisional_steps_;
};

}  // namespace benchwatch::stats

#endif  // CORE_STATS_CHANGE_POINTS_MACHINE_NOISE_H_
