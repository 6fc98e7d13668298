#include "core/stats/numerics/distributions.h"

#include <boost/math/distributions/students_t.hpp>

namespace benchwatch::stats {

double StudentTable::UpperQuantile(double degrees, double tail) {
  namespace math = boost::math;
  // The width of long double differs between x86_64 and arm64.
  using Policy = math::policies::policy<math::policies::promote_double<false>>;
  const auto [entry, added] = known_.try_emplace({degrees, tail});
  if (added) {
    const math::students_t_distribution<double, Policy> student(degrees);
    entry->second = math::quantile(math::complement(student, tail));
  }
  return entry->second;
}

}  // namespace benchwatch::stats
