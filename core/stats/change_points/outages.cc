#include "core/stats/change_points/outages.h"

#include <algorithm>
#include <array>

namespace benchwatch::stats {
namespace {

// Costs are negative log-probabilities, in tenths.
struct Health {
  int pass_cost;
  int failure_cost;
  // What it costs to come into this state: flakiness is the rarer explanation.
  int entry_cost;
  bool failing;
};

// Fails once in 1,000, one time in 12, 4 times in 10, and 999 times in 1,000.
constexpr std::array<Health, 4> kHealths = {{{0, 69, 0, false},
                                             {1, 25, 40, false},
                                             {5, 9, 45, true},
                                             {69, 0, 0, true}}};
constexpr int kHealthChangeCost = 60;

}  // namespace

std::vector<Outage> FindFailingStretches(const std::vector<bool>& failed) {
  using ByHealth = std::array<int, kHealths.size()>;
  const auto cheapest = [](const ByHealth& costs) {
    return static_cast<int>(std::ranges::min_element(costs) - costs.begin());
  };
  const int count = static_cast<int>(failed.size());
  ByHealth costs;
  std::ranges::transform(kHealths, costs.begin(), &Health::entry_cost);
  std::vector<ByHealth> came_from(count);
  for (int i = 0; i < count; ++i) {
    const int best = cheapest(costs);
    const int after_change = costs[best] + kHealthChangeCost;
    for (int state = 0; const Health& health : kHealths) {
      const int entered = after_change + health.entry_cost;
      came_from[i][state] = entered < costs[state] ? best : state;
      costs[state] = std::min(costs[state], entered) +
                     (failed[i] ? health.failure_cost : health.pass_cost);
      ++state;
    }
  }

  std::vector<Outage> outages;
  for (int i = count - 1, state = cheapest(costs); i >= 0; --i) {
    if (kHealths[state].failing) {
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
