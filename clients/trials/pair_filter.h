// Chooses the benchmarks that each pair of a comparison runs.
#ifndef CLIENTS_TRIALS_PAIR_FILTER_H_
#define CLIENTS_TRIALS_PAIR_FILTER_H_

#include "clients/measure/filter.h"
#include "core/analysis/compare/open_benchmarks.h"

namespace benchwatch::trials {

// Both sides get the same choice, and it is made before the coin decides their
// order. So filtering favours neither.
class PairFilter {
 public:
  struct Filters {
    measure::BenchmarkFilter base;
    measure::BenchmarkFilter head;
  };

  // The lists must outlive this, and may grow.
  PairFilter(const measure::BenchmarkList& base,
             const measure::BenchmarkList& head)
      : base_(base), head_(head) {}

  // For the pair with this number: the urgent benchmarks, and now and then all
  // open ones. Both filters are empty if everything is to run.
  Filters For(int pair, const analysis::OpenBenchmarks& open) const;

  // From now on, everything runs.
  void GiveUp() { gave_up_ = true; }

 private:
  const measure::BenchmarkList& base_;
  const measure::BenchmarkList& head_;
  bool gave_up_ = false;
};

// True if a regression is proven, and no open benchmark seems to have changed.
// More pairs could only show that those have not.
bool CanStopEarly(const analysis::OpenBenchmarks& open);

}  // namespace benchwatch::trials

#endif  // CLIENTS_TRIALS_PAIR_FILTER_H_
