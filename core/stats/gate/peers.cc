#include "core/stats/gate/peers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "core/stats/gate/settings.h"
#include "core/stats/gate/siblings.h"

namespace benchwatch::stats {
namespace {

// What one series adds to the means of its peers, or a sum of those.
struct PeerTerms {
  double count = 0;
  double log_noise = 0;
  double largest = 0;
  double log_median = 0;
  double steps = 0;
  double outliers = 0;
  double scatter = 0;
  double worse = 0;
  double excess = 0;

  void Add(const PeerTerms& other, double sign) {
    count += sign * other.count;
    log_noise += sign * other.log_noise;
    largest += sign * other.largest;
    log_median += sign * other.log_median;
    steps += sign * other.steps;
    outliers += sign * other.outliers;
    scatter += sign * other.scatter;
    worse += sign * other.worse;
    excess += sign * other.excess;
  }
};

PeerTerms TermsOf(const Deviations& own, const Evidence& evidence) {
  const Features& features = evidence.features;
  const double typical = TypicalNoise(own);
  const double edge = kGate.clip * typical;
  const auto outliers =
      std::ranges::count_if(own.past, [&](double d) { return d > edge; });
  double sizes = 0;
  for (const double deviation : own.head) {
    sizes += std::min(std::abs(deviation) / typical, kGate.clip);
  }
  // From 0 at half the clip to 1 at the clip.
  const double beyond =
      2 * evidence.summaries[kAgreedError] / evidence.noise / kGate.clip - 1;
  return {.count = 1,
          .log_noise = features[kLogNoise],
          .largest = features[kLargest] - features[kMedianSize],
          .log_median = features[kMedianSize] + features[kLogNoise],
          .steps = features[kStepCount],
          .outliers = static_cast<double>(outliers) /
                      static_cast<double>(own.past.size()),
          .scatter = sizes / static_cast<double>(own.head.size()),
          .worse = std::clamp(beyond, 0.0, 1.0),
          .excess = std::clamp(beyond, 0.0, kGate.clip)};
}

// Each series' noise and index, steadiest first.
using ByNoise = std::vector<std::pair<double, size_t>>;

// Calls add(i) for each series, and use(i) once exactly its peers are added.
template <typename Add, typename Use>
void SweepPeers(ByNoise& series, const Add& add, const Use& use) {
  std::ranges::sort(series);
  auto next = series.begin();
  for (const auto& [noise, index] : series) {
    for (; next != series.end() && next->first <= kGate.peer_noise * noise;
         ++next) {
      add(next->second);
    }
    use(index);
  }
}

}  // namespace

void DescribePeers(absl::Span<Deviations* const> deviations,
                   absl::Span<Evidence* const> evidence, bool with_head) {
  ByNoise by_noise(evidence.size());
  std::vector<PeerTerms> terms(evidence.size());
  for (size_t i = 0; i < evidence.size(); ++i) {
    by_noise[i] = {evidence[i]->noise, i};
    terms[i] = TermsOf(*deviations[i], *evidence[i]);
  }
  const auto gates = [&](size_t i) { return deviations[i]->series->gates; };
  PeerTerms sums;
  const auto describe = [&](size_t i) {
    Features& features = evidence[i]->features;
    // The series' own past is among the peers', but not its head.
    PeerTerms others = sums;
    if (gates(i)) others.Add(terms[i], -1);
    PeerTerms all = others;
    all.Add(terms[i], 1);
    features[kPeersLogNoise] =
        static_cast<float>(all.log_noise / all.count - features[kLogNoise]);
    features[kPeersMedianSize] =
        static_cast<float>(all.log_median / all.count - features[kLogNoise]);
    features[kPeersSteps] = static_cast<float>(all.steps / all.count);
    features[kPeersLargest] = static_cast<float>(all.largest / all.count);
    features[kPeersOutliers] =
        static_cast<float>(std::sqrt(all.outliers / all.count));
    if (!with_head) return;
    features[kPeersScatter] =
        static_cast<float>((others.scatter + 1) / all.count);
    features[kPeersWorse] =
        static_cast<float>(std::sqrt(std::max(others.worse, 0.0) / all.count));
    features[kPeersExcess] = static_cast<float>(others.excess);
  };
  SweepPeers(
      by_noise, [&](size_t i) { sums.Add(terms[i], gates(i) ? 1 : 0); },
      describe);
}

void CountPeers(absl::Span<const GateSeries> all_series,
                absl::Span<Evidence> evidence) {
  std::array<ByNoise, 3> families;
  for (size_t i = 0; i < all_series.size(); ++i) {
    const GateSeries& series = all_series[i];
    families[series.gates         ? 0
             : series.gates_apart ? 1
                                  : 2]
        .emplace_back(evidence[i].noise, i);
  }
  for (ByNoise& family : families) {
    int count = 0;
    SweepPeers(
        family, [&](size_t) { ++count; },
        [&](size_t i) {
          evidence[i].features[kLogPeers] = std::log(static_cast<float>(count));
        });
  }
}

}  // namespace benchwatch::stats
