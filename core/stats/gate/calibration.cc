#include "core/stats/gate/calibration.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

namespace benchwatch::stats {
namespace {

// Runs share slow spells, so more than this many sharpen nothing.
constexpr int kMaxUsefulRuns = 6;

// On real suites, the share of reports whose largest score exceeds x times the
// typical maximum is close to kTypicalMaximumRate * x^(-1 / kTailExponent).
constexpr double kTailExponent = 0.4;
constexpr double kTypicalMaximumRate = 0.125;

// For each slot, the largest score that any series agreed on over `runs`
// neighbouring readings up to it. Leaves out slots that few series have.
std::vector<double> PastMaxima(absl::Span<const Scores* const> family,
                               size_t min_readings, size_t runs) {
  struct Slot {
    double maximum = std::numeric_limits<double>::lowest();
    int count = 0;
  };
  std::vector<Slot> slots;
  std::vector<double> window(runs);
  int fullest = 0;
  for (const Scores* scores : family) {
    const std::vector<RunValue>& past = scores->past;
    if (past.size() < min_readings) continue;
    for (size_t end = runs; end <= past.size(); ++end) {
      for (size_t i = 0; i < runs; ++i) window[i] = past[end - 1 - i].value;
      const size_t index = past[end - 1].slot;
      if (index >= slots.size()) slots.resize(index + 1);
      Slot& slot = slots[index];
      slot.maximum =
          std::max(slot.maximum, AgreedValue(absl::MakeSpan(window)));
      fullest = std::max(fullest, ++slot.count);
    }
  }
  std::vector<double> maxima;
  for (const Slot& slot : slots) {
    if (2 * slot.count > fullest) maxima.push_back(slot.maximum);
  }
  return maxima;
}

}  // namespace

double AgreedValue(absl::Span<double> values) {
  const auto rank = values.begin() + (values.size() - 1) / 3;
  if (rank == values.begin()) return std::ranges::min(values);
  std::ranges::nth_element(values, rank);
  return *rank;
}

double ChangeDeviation(const Scores& scores, int runs) {
  return std::sqrt(1.0 / std::min(runs, kMaxUsefulRuns) +
                   scores.level_variance);
}

Calibration::Calibration(std::vector<const Scores*> family,
                         StudentTable* student)
    : family_(std::move(family)), student_(student) {
  for (const Scores* scores : family_) {
    if (longest_ == nullptr ||
        std::pair(scores->degrees, -scores->level_variance) >
            std::pair(longest_->degrees, -longest_->level_variance)) {
      longest_ = scores;
    }
  }
}

// The model says how much less a short past knows than a long one, and the
// suite's own maxima say how much wider than the model all limits must be.
double Calibration::Limit(const Scores& scores, int runs, double rate) {
  runs = std::min(runs, kMaxUsefulRuns);
  const double model = ModelLimit(scores, runs, rate);
  const std::optional<double> typical = TypicalMaximum(runs);
  if (!typical) return model;
  const double seen =
      *typical * std::pow(kTypicalMaximumRate / rate, kTailExponent);
  return model * std::max(1.0, seen / ModelLimit(*longest_, runs, rate));
}

// Student's t with Bonferroni's correction. However long the past, its tail
// stays heavier than a bell curve's.
double Calibration::ModelLimit(const Scores& scores, int runs, double rate) {
  constexpr double kMaxDegrees = 100;
  const double degrees = 1 / (1 / scores.degrees + 1 / kMaxDegrees);
  const double tail = rate / static_cast<double>(family_.size());
  // The agreed score of several runs lies below their mean.
  constexpr double kAgreedDiscount = 1.2;
  const double limit =
      student_->UpperQuantile(degrees, tail) * ChangeDeviation(scores, runs);
  return std::max(limit / 2, limit - kAgreedDiscount * (1 - 1.0 / runs));
}

// The largest few of fifty maxima are mostly luck, so the limit is
// extrapolated from the whole upper half.
std::optional<double> Calibration::TypicalMaximum(int runs) {
  constexpr size_t kMinMaxima = 3;
  constexpr double kMinScore = 0.3;
  const auto [entry, added] = typical_maxima_.try_emplace(runs);
  if (!added) return entry->second;
  std::vector<double> maxima =
      PastMaxima(family_, longest_->past.size() / 2, runs);
  if (maxima.size() < kMinMaxima) return std::nullopt;
  std::ranges::sort(maxima, std::greater());
  maxima.resize((maxima.size() + 1) / 2);
  double logs = 0;
  for (const double score : maxima)
    logs += std::log(std::max(score, kMinScore));
  entry->second = std::exp(logs / static_cast<double>(maxima.size()));
  return entry->second;
}

}  // namespace benchwatch::stats
