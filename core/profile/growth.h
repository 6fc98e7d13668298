// Which functions grew beyond noise, where two profiles have no common scale.
//
// A profile's total says little: the machine may have been slower, or the
// harness may have chosen other iterations. So each function is held against
// the rest, with a two-proportion z-test that allows for overdispersion. Those
// that pass leave the rest one by one (forward selection), and the functions
// that remain give the scale.
#ifndef CORE_PROFILE_GROWTH_H_
#define CORE_PROFILE_GROWTH_H_

#include <vector>

#include "core/profile/difference.h"

namespace benchwatch::profile {

struct GrowthThresholds {
  // One-sided, this is one in 10,000 for each function.
  double z = 3.7;
  // The relative deviation of a function's cost against the others', beyond
  // that of sampling. A busy machine does not slow all code alike.
  double sampled_drift = 0.05;
  // The same for exact counts.
  double counted_drift = 0.001;
  // No more functions than this leave the rest.
  int max_functions = 20;
};

struct Growth {
  std::vector<int> functions;
  // Multiplies the head's costs so that the other functions cost what they did.
  double head_scale = 1;
};

// Both totals must be positive.
Growth FindGrowth(const Costs& base, const Costs& head,
                  const GrowthThresholds& thresholds = {});

}  // namespace benchwatch::profile

#endif  // CORE_PROFILE_GROWTH_H_
