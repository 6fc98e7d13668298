#include "core/stats/change_points/outages.h"

#include <algorithm>
#include <array>

namespace benchwatch::stats {
namespace {

// A state of the hidden Markov model. Costs are negative log-probabilities, in
// tenths of a nat.
struct HiddenState {
  int pass_cost;
  int failure_cost;
  // Added to kTransitionCost on entering this state, as flakiness is rarer than
  // always passing or always failing.
  int entry_cost;
  bool failing;
};

// The failure rates are 1 in 1,000, 1 in 12, 4 in 10, and 999 in 1,000.
constexpr std::array<HiddenState, 4> kStates = {{{0, 69, 0, false},
                                                 {1, 25, 40, false},
                                                 {5, 9, 45, true},
                                                 {69, 0, 0, true}}};
constexpr int kTransitionCost = 60;

}  // namespace

std::vector<Outage> FindFailingStretches(const std::vector<bool>& failed) {
  using ByState = std::array<int, kStates.size()>;
  const auto cheapest = [](const ByState& costs) {
    return static_cast<int>(std::ranges::min_element(costs) - costs.begin());
  };
  // Viterbi's forward pass: the cheapest path that ends in each state.
  const int count = static_cast<int>(failed.size());
  ByState costs;
  std::ranges::transform(kStates, costs.begin(), &HiddenState::entry_cost);
  std::vector<ByState> came_from(count);
  for (int i = 0; i < count; ++i) {
    const int best = cheapest(costs);
    const int after_change = costs[best] + kTransitionCost;
    for (int state = 0; const HiddenState& hidden : kStates) {
      const int entered = after_change + hidden.entry_cost;
      came_from[i][state] = entered < costs[state] ? best : state;
      costs[state] = std::min(costs[state], entered) +
                     (failed[i] ? hidden.failure_cost : hidden.pass_cost);
      ++state;
    }
  }

  // Trace the cheapest path back.
  std::vector<Outage> outages;
  for (int i = count - 1, state = cheapest(costs); i >= 0; --i) {
    if (kStates[state].failing) {
      if (outages.empty() || outages.back().begin != i + 1) {
        outages.push_back({i, i + 1});
      }
      outages.back().begin = i;
    }
    state = came_from[i][state];
  }
  std::ranges::reverse(outages);
  return outages;
}

std::vector<Outage> FindLongGaps(absl::Span<const int> reports, int count,
                                 int min_missed) {
  // A cadence is the longest of the last intervals, and takes a few to learn.
  constexpr int kMinIntervals = 3;
  constexpr int kRecentIntervals = 50;
  constexpr int kOverdueFactor = 3;
  std::vector<Outage> gaps;
  std::vector<int> intervals;
  for (size_t i = 0; i < reports.size(); ++i) {
    const Outage gap{reports[i] + 1,
                     i + 1 < reports.size() ? reports[i + 1] : count};
    const int missed = gap.end - gap.begin;
    const int known = static_cast<int>(intervals.size());
    if (missed >= min_missed && known >= kMinIntervals) {
      const int cadence = *std::max_element(
          intervals.end() - std::min(known, kRecentIntervals), intervals.end());
      // A second long gap in a row is a new cadence.
      const bool again = !gaps.empty() && gaps.back().end == reports[i];
      if (missed >= kOverdueFactor * cadence && !again) {
        gaps.push_back(gap);
        continue;
      }
    }
    intervals.push_back(missed + 1);
  }
  return gaps;
}

}  // namespace benchwatch::stats
