#include "core/profile/growth.h"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace benchwatch::profile {

Growth FindGrowth(const Costs& base, const Costs& head,
                  const GrowthThresholds& thresholds) {
  // Less than this share of a total is a rounding error.
  constexpr double kNothing = 1e-9;
  const double drift = base.period > 0 || head.period > 0
                           ? thresholds.sampled_drift
                           : thresholds.counted_drift;
  Growth growth;
  double base_rest = base.total;
  double head_rest = head.total;
  while (std::ssize(growth.functions) < thresholds.max_functions) {
    int best = -1;
    double best_gain = 0;
    for (int i = 0; i < std::ssize(base.of_function); ++i) {
      const double before = base.of_function[i];
      const double after = head.of_function[i];
      const double gain = after / head_rest - before / base_rest;
      if (gain <= best_gain || head_rest - after < kNothing * head.total ||
          std::ranges::count(growth.functions, i) > 0) {
        continue;
      }
      const double share = (after / head_rest + before / base_rest) / 2;
      const double spread = share * (1 - share);
      const double variance =
          spread * (base.period / base_rest + head.period / head_rest) +
          std::pow(spread * drift, 2);
      if (gain < thresholds.z * std::sqrt(variance)) continue;
      best = i;
      best_gain = gain;
    }
    if (best < 0) break;
    growth.functions.push_back(best);
    base_rest -= base.of_function[best];
    head_rest -= head.of_function[best];
  }
  growth.head_scale = base_rest / head_rest;
  return growth;
}

}  // namespace benchwatch::profile
