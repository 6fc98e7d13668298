// One series on both sides of a comparison, and the scale on which it is
// judged.
#ifndef CORE_ANALYSIS_COMPARE_PAIR_H_
#define CORE_ANALYSIS_COMPARE_PAIR_H_

#include <vector>

#include "absl/types/span.h"
#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/policy.pb.h"
#include "core/model/history.h"

namespace benchwatch::analysis::comparison {

// An observation that has a value.
struct ValuedObservation {
  const model::Observation* observation = nullptr;
  // An index into the timeline's commits.
  int commit = 0;
  // Equal for the same CPU model.
  int machine = 0;
  // A copy of the observation's, which spares most passes a look at that.
  double value = 0;
};

struct Pair {
  // Names the series, and receives the verdict.
  v1::Row* row = nullptr;
  // In timeline order. Neither is empty.
  std::vector<ValuedObservation> base;
  std::vector<ValuedObservation> head;
  // The smallest relative change of interest, and the rule that set it, if any.
  double min_change = 0;
  const v1::Rule* threshold = nullptr;
  // As in policy::Gating.
  bool promoted = false;
  // As in CompareOptions.
  bool with_values = false;
};

// The smallest `min_change`. With zero, identical values would count as a
// change.
inline constexpr double kLeastChange = 1e-9;

// Whether the series can make a report a regression.
bool Gates(const v1::Row& row);

// Sizes and counts, as opposed to times and peak memory, which vary by run.
bool IsCounted(const v1::Row& row);

// The prior estimate of the relative noise of sizes and counts.
inline constexpr double kCountNoise = 0.01;

std::vector<double> ValuesOf(absl::Span<const ValuedObservation> side);

// The trials of an observation; its value where it has no more than one.
absl::Span<const double> TrialsOf(const ValuedObservation& valued);

// The end of `side` that belongs to its newest commit.
absl::Span<const ValuedObservation> NewestCommit(
    absl::Span<const ValuedObservation> side);

// Those of `base` that ran on a CPU model that the pair's head ran on.
std::vector<ValuedObservation> OnHeadMachines(
    const Pair& pair, absl::Span<const ValuedObservation> base);

// The nearest finite number, and 0 for -0.
double Finite(double value);

// What a change is relative to: the size of the newest base values, else of
// whatever is not zero.
double SizeOf(const Pair& pair);

// Maps a series' values to the scale of core/stats/significance/test_result.h:
// logarithms where all are positive, else multiples of the base's size.
class Scale {
 public:
  Scale() = default;
  explicit Scale(const Pair& pair);

  bool logarithmic() const { return size_ == 0; }
  double To(double value) const;
  std::vector<double> To(absl::Span<const double> values) const;
  double From(double scaled) const;
  // The least difference on this scale that is a relative `change`.
  double Limit(double change) const;
  // (head - base) / |base| for a head that lies `shift` above the scaled
  // `base`, which must not be that of zero.
  double Change(double base, double shift) const;

 private:
  double sign_ = 1;
  double size_ = 0;
};

}  // namespace benchwatch::analysis::comparison

#endif  // CORE_ANALYSIS_COMPARE_PAIR_H_
