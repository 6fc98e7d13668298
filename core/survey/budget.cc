#include "core/survey/budget.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>
#include <utility>

namespace benchwatch::survey {

double ScheduleLength(std::vector<double> times, int jobs) {
  std::ranges::sort(times, std::greater());
  std::priority_queue<double, std::vector<double>, std::greater<>> ends;
  double length = 0;
  for (double end : times) {
    if (std::ssize(ends) == jobs) {
      end += ends.top();
      ends.pop();
    }
    ends.push(end);
    length = std::max(length, end);
  }
  return length;
}

Moves PlanMoves(const std::vector<Bundle>& bundles, double fixed, double budget,
                int jobs) {
  // Sums of decimals are a little off, and an exact fit must still fit.
  const double room = budget * (1 + 1e-9) - fixed;
  // First those with an item that cannot fit, then the largest.
  std::vector<std::pair<bool, double>> urgency;
  urgency.reserve(bundles.size());
  for (const Bundle& bundle : bundles) {
    urgency.emplace_back(
        std::ranges::any_of(bundle, [&](double time) { return time > room; }),
        std::accumulate(bundle.begin(), bundle.end(), 0.0));
  }
  std::vector<int> order(bundles.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](int index) { return urgency[index]; });

  const auto length_without = [&](size_t moved) {
    std::vector<double> times;
    for (size_t i = moved; i < order.size(); ++i) {
      const Bundle& bundle = bundles[order[i]];
      times.insert(times.end(), bundle.begin(), bundle.end());
    }
    return ScheduleLength(std::move(times), jobs);
  };
  // Moving one more never lengthens this schedule.
  const auto end =
      room < 0 ? order.begin()
               : std::ranges::partition_point(
                     order,
                     [&](const int& entry) {
                       return length_without(&entry - order.data()) > room;
                     });

  Moves moves{.bundles = {order.begin(), end}};
  moves.plan.set_budget(budget);
  moves.plan.set_jobs(jobs);
  moves.plan.set_estimate(jobs > 1);
  moves.plan.set_before(fixed + length_without(0));
  moves.plan.set_after(fixed + length_without(moves.bundles.size()));
  moves.plan.set_move_count(static_cast<int>(moves.bundles.size()));
  moves.plan.set_fits(room >= 0);
  return moves;
}

}  // namespace benchwatch::survey
