#include "core/stats/change_points/shared_places.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/stats/change_points/level_fit.h"
#include "core/stats/change_points/tuning.h"

namespace benchwatch::stats {
namespace {

struct UncertainStep {
  Step* step;
  // For each place in its range: the commit, and the probability.
  absl::Span<const int> commits;
  std::vector<double> shares;
};

// One round of expectation maximisation. `totals` holds the expected number of
// steps at each commit. Returns the step's log-probabilities, less a constant.
std::vector<double> Reweigh(UncertainStep& one, double base_weight,
                            std::vector<double>& totals) {
  std::vector<double> nats = one.step->place.nats;
  for (size_t i = 0; i < nats.size(); ++i) {
    double& total = totals[one.commits[i]];
    total = std::max(0.0, total - one.shares[i]);
    nats[i] += std::log1p(total / base_weight);
  }
  one.shares = SharesOfPlaces(nats);
  for (size_t i = 0; i < nats.size(); ++i) {
    totals[one.commits[i]] += one.shares[i];
  }
  return nats;
}

}  // namespace

void PlaceStepsTogether(absl::Span<const SuiteSeries> suite,
                        std::vector<Changes>& changes) {
  constexpr int kRounds = 3;
  std::vector<UncertainStep> steps;
  std::vector<double> totals;
  for (size_t s = 0; s < suite.size(); ++s) {
    const absl::Span<const int> commits = suite[s].commits;
    if (changes[s].steps.empty()) continue;
    totals.resize(std::max<size_t>(totals.size(), commits.back() + 1));
    for (Step& step : changes[s].steps) {
      const ChangeLocation& place = step.place;
      if (place.nats.empty()) {
        ++totals[commits[place.likeliest]];
        continue;
      }
      const UncertainStep& one = steps.emplace_back(UncertainStep{
          &step, commits.subspan(place.earliest, place.nats.size()),
          SharesOfPlaces(place.nats)});
      for (size_t i = 0; i < one.shares.size(); ++i) {
        totals[one.commits[i]] += one.shares[i];
      }
    }
  }
  if (steps.empty()) return;
  const double base_weight =
      kSuiteTuning.lone_weight +
      kSuiteTuning.crowd_weight *
          std::accumulate(totals.begin(), totals.end(), 0.0) /
          static_cast<double>(totals.size());
  for (int round = 1; round <= kRounds; ++round) {
    for (UncertainStep& one : steps) {
      const std::vector<double> nats = Reweigh(one, base_weight, totals);
      if (round < kRounds) continue;
      one.step->place = Locate(one.step->place.earliest, nats);
    }
  }
  for (Changes& own : changes) {
    for (size_t i = 1; i < own.steps.size(); ++i) {
      own.steps[i].begin =
          std::max(own.steps[i].begin, own.steps[i - 1].place.likeliest);
    }
  }
}

}  // namespace benchwatch::stats
