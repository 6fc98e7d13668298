#include "core/analysis/compare/pair.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/model/metrics.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::analysis::comparison {
namespace {

// Keeps the squares of scaled values finite.
constexpr double kMaxMultiple = 1e12;

bool AllPositive(absl::Span<const ValuedObservation> side) {
  const auto positive = [](double value) { return value > 0; };
  return std::ranges::all_of(side, [&](const ValuedObservation& valued) {
    return std::ranges::all_of(TrialsOf(valued), positive) &&
           std::ranges::all_of(valued.observation->samples, positive);
  });
}

}  // namespace

double SizeOf(const Pair& pair) {
  constexpr size_t kNewest = 5;
  std::vector<double> sizes = ValuesOf(pair.base);
  for (double& size : sizes) size = std::abs(size);
  double largest = std::ranges::max(sizes);
  for (const ValuedObservation& valued : pair.head) {
    largest = std::max(largest, std::abs(valued.value));
  }
  const double newest = stats::Median(
      absl::MakeConstSpan(sizes).last(std::min(kNewest, sizes.size())));
  if (newest > largest / kMaxMultiple) return newest;
  return largest > 0 ? largest : 1;
}

bool Gates(const v1::Row& row) {
  return !row.auxiliary() && row.direction() != v1::DIRECTION_UNSPECIFIED;
}

bool IsCounted(const v1::Row& row) {
  const model::Resource resource = model::ResourceOf(row);
  return resource == model::Resource::kNone
             ? row.unit() == "B" || row.unit() == "count"
             : resource == model::Resource::kAllocations;
}

std::vector<double> ValuesOf(absl::Span<const ValuedObservation> side) {
  std::vector<double> values;
  values.reserve(side.size());
  for (const ValuedObservation& valued : side) values.push_back(valued.value);
  return values;
}

absl::Span<const double> TrialsOf(const ValuedObservation& valued) {
  const model::Observation& observation = *valued.observation;
  if (observation.trials.empty()) return {&*observation.value, 1};
  return observation.trials;
}

absl::Span<const ValuedObservation> NewestCommit(
    absl::Span<const ValuedObservation> side) {
  if (side.empty()) return side;
  const auto* first = std::ranges::lower_bound(side, side.back().commit, {},
                                               &ValuedObservation::commit);
  return side.subspan(first - side.begin());
}

std::vector<ValuedObservation> OnHeadMachines(
    const Pair& pair, absl::Span<const ValuedObservation> base) {
  std::vector<ValuedObservation> kept(base.begin(), base.end());
  std::erase_if(kept, [&](const ValuedObservation& valued) {
    return std::ranges::count(pair.head, valued.machine,
                              &ValuedObservation::machine) == 0;
  });
  return kept;
}

double Finite(double value) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  return std::clamp(value, -kLargest, kLargest) + 0;
}

Scale::Scale(const Pair& pair)
    : sign_(pair.row->direction() == v1::DIRECTION_HIGHER_IS_BETTER ? -1 : 1),
      size_(AllPositive(pair.base) && AllPositive(pair.head) ? 0
                                                             : SizeOf(pair)) {}

double Scale::To(double value) const {
  if (logarithmic()) return sign_ * std::log(Finite(value));
  return sign_ * std::clamp(value / size_, -kMaxMultiple, kMaxMultiple);
}

std::vector<double> Scale::To(absl::Span<const double> values) const {
  std::vector<double> scaled;
  scaled.reserve(values.size());
  for (const double value : values) scaled.push_back(To(value));
  return scaled;
}

double Scale::From(double scaled) const {
  return Finite(logarithmic() ? std::exp(sign_ * scaled)
                              : sign_ * scaled * size_);
}

// A change of exactly the limit must count, however it was rounded.
double Scale::Limit(double change) const {
  return (logarithmic() ? std::log1p(change) : change) * (1 - 1e-9);
}

double Scale::Change(double base, double shift) const {
  if (shift == 0) return 0;
  return Finite(logarithmic() ? std::expm1(sign_ * shift)
                              : sign_ * shift / std::abs(base));
}

}  // namespace benchwatch::analysis::comparison
