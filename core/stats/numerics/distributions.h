// Distribution functions. Only this file's source includes Boost.Math, which
// is slow to compile.
#ifndef CORE_STATS_NUMERICS_DISTRIBUTIONS_H_
#define CORE_STATS_NUMERICS_DISTRIBUTIONS_H_

#include <utility>

#include "absl/container/flat_hash_map.h"

namespace benchwatch::stats {

// Student's t distribution. A quantile takes microseconds and the rows of a
// report ask for the same few, so it remembers its answers. Not thread-safe.
class StudentTable {
 public:
  // The value exceeded with probability `tail`, which lies between 0 and 1.
  // `degrees` of freedom must be positive, and need not be whole.
  double UpperQuantile(double degrees, double tail);

 private:
  absl::flat_hash_map<std::pair<double, double>, double> known_;
};

}  // namespace benchwatch::stats

#endif  // CORE_STATS_NUMERICS_DISTRIBUTIONS_H_
