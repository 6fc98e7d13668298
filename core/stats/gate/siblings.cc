#include "core/stats/gate/siblings.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

#include "core/stats/gate/settings.h"
#include "core/stats/numerics/lanes.h"

namespace benchwatch::stats {
namespace {

float ClippedScore(double deviation, double noise) {
  return static_cast<float>(
      std::clamp(deviation / noise, -kGate.clip, kGate.clip));
}

// Ridge regression of `target` on `inputs`, which are rows of `width` values.
// It is fitted on the first `past_width`. Returns leave-one-out predictions for
// those, and plain ones for the rest.
//
// The inputs are orthonormalised by Gram-Schmidt, each extended by the square
// root of the penalty in a column of its own.
std::vector<float> Ridge(absl::Span<const float* const> inputs,
                         const float* target, size_t past_width, size_t width) {
  constexpr size_t kExtra = PadToLanes(kGate.siblings);
  const size_t stride = kExtra + width;
  const size_t fitted = kExtra + past_width;
  const auto root = static_cast<float>(
      std::sqrt(kGate.ridge_penalty * static_cast<double>(inputs.size())));
  std::vector<float> basis(inputs.size() * stride);
  std::vector<float> predictions(width);
  std::vector<float> leverages(past_width);
  for (size_t k = 0; k < inputs.size(); ++k) {
    float* row = &basis[k * stride];
    row[k] = root;
    std::copy_n(inputs[k], width, row + kExtra);
    for (size_t j = 0; j < k; ++j) {
      const float* earlier = &basis[j * stride];
      AddMultiple(-Dot(row, earlier, fitted), earlier, row, stride);
    }
    AddMultiple(1 / std::sqrt(Dot(row, row, fitted)) - 1, row, row, stride);
    row += kExtra;
    AddMultiple(Dot(row, target, past_width), row, predictions.data(), width);
    for (size_t i = 0; i < past_width; ++i) leverages[i] += row[i] * row[i];
  }
  for (size_t i = 0; i < past_width; ++i) {
    predictions[i] =
        (predictions[i] - leverages[i] * target[i]) / (1 - leverages[i]);
  }
  return predictions;
}

std::vector<int> ColumnsOf(const std::vector<RunValue>& readings,
                           size_t first) {
  std::vector<int> columns(readings.back().slot + 1, -1);
  for (const RunValue& reading : readings) {
    columns[reading.slot] = static_cast<int>(first++);
  }
  return columns;
}

int ColumnOf(const RunValue& reading, const std::vector<int>& columns) {
  return reading.slot < std::ssize(columns) ? columns[reading.slot] : -1;
}

void FillRow(const std::vector<RunValue>& readings,
             const std::vector<double>& deviations, double noise,
             const std::vector<int>& columns, float* row) {
  for (size_t i = 0; i < readings.size(); ++i) {
    const int column = ColumnOf(readings[i], columns);
    if (column >= 0) row[column] = ClippedScore(deviations[i], noise);
  }
}

std::vector<double> ReadRow(const std::vector<RunValue>& readings,
                            const std::vector<float>& row, double noise,
                            const std::vector<int>& columns) {
  std::vector<double> deviations(readings.size());
  for (size_t i = 0; i < readings.size(); ++i) {
    const int column = ColumnOf(readings[i], columns);
    if (column >= 0) deviations[i] = noise * row[column];
  }
  return deviations;
}

double MeanSize(const std::vector<double>& values) {
  double sum = 0;
  for (const double value : values) sum += std::abs(value);
  return sum / static_cast<double>(values.size());
}

// The standard deviation of a bell curve whose mean absolute deviation is 1.
constexpr double kDeviationsPerMeanSize = 1.2533;

}  // namespace

double TypicalNoise(const Deviations& deviations) {
  return std::max(kDeviationsPerMeanSize * MeanSize(deviations.past),
                  LeastNoise(deviations));
}

SiblingTable::SiblingTable(absl::Span<Deviations* const> members,
                           const GateSeries& medians)
    : members_(members) {
  if (medians.past.size() < kGate.min_regression_runs) return;
  past_width_ = PadToLanes(medians.past.size());
  width_ = past_width_ + PadToLanes(medians.head.size());
  past_columns_ = ColumnsOf(medians.past, 0);
  head_columns_ = ColumnsOf(medians.head, past_width_);
  scores_.resize(members.size() * width_);
  for (size_t i = 0; i < members.size(); ++i) {
    const Deviations& member = *members[i];
    const double noise = TypicalNoise(member);
    float* row = &scores_[i * width_];
    FillRow(member.series->past, member.past, noise, past_columns_, row);
    FillRow(member.series->head, member.head, noise, head_columns_, row);
    lengths_.push_back(std::sqrt(Dot(row, row, past_width_) + 1));
    if (member.series->gates) voters_.push_back(i);
  }
}

Prediction SiblingTable::Predict(size_t member) const {
  if (voters_.empty()) return {};
  const GateSeries& series = *members_[member]->series;
  const size_t count = std::min(
      voters_.size(),
      std::max(kGate.min_candidates, kGate.sibling_pairs / members_.size()));
  const size_t place =
      std::ranges::lower_bound(voters_, member) - voters_.begin();
  const size_t first =
      std::min(place - std::min(place, count / 2), voters_.size() - count);

  // Best first. Only a positive correlation counts.
  std::array<std::pair<float, size_t>, kGate.siblings> best{};
  for (const size_t other : absl::MakeSpan(voters_).subspan(first, count)) {
    std::pair entry(Dot(RowOf(member), RowOf(other), past_width_) /
                        (lengths_[member] * lengths_[other]),
                    other);
    if (entry.first <= best.back().first || other == member ||
        (series.benchmark != 0 &&
         series.benchmark == members_[other]->series->benchmark)) {
      continue;
    }
    for (auto& kept : best) {
      if (entry.first > kept.first) std::swap(entry, kept);
    }
  }

  Prediction prediction;
  std::array<const float*, kGate.siblings> inputs{};
  size_t found = 0;
  double weights = 0;
  for (const auto& [correlation, other] : best) {
    if (correlation <= 0) break;
    const float* row = inputs[found++] = RowOf(other);
    prediction.correlation += correlation / double{kGate.siblings};
    const double weight = correlation * correlation;
    for (const RunValue& reading : series.head) {
      const int column = ColumnOf(reading, head_columns_);
      if (column < 0) continue;
      weights += weight;
      prediction.shift += weight * row[column];
      prediction.scatter += weight * std::abs(row[column]);
    }
  }
  if (weights == 0) return {};
  prediction.shift /= weights;
  prediction.scatter /= weights;
  const std::vector<float> row =
      Ridge({inputs.data(), found}, RowOf(member), past_width_, width_);
  const double noise = TypicalNoise(*members_[member]);
  prediction.past = ReadRow(series.past, row, noise, past_columns_);
  prediction.head = ReadRow(series.head, row, noise, head_columns_);
  return prediction;
}

Prediction PredictFromSlopes(const Deviations& medians,
                             const SharedNoise& shared) {
  const size_t count = medians.past.size();
  const double spread = kDeviationsPerMeanSize * MeanSize(shared.past_slopes);
  if (count < kGate.min_regression_runs || spread == 0) return {};
  const double noise = TypicalNoise(medians);
  const size_t past_width = PadToLanes(count);
  std::vector<float> slopes(past_width + PadToLanes(medians.head.size()));
  std::vector<float> target(past_width);
  for (size_t i = 0; i < count; ++i) {
    slopes[i] = ClippedScore(shared.past_slopes[i], spread);
    target[i] = ClippedScore(medians.past[i], noise);
  }
  for (size_t i = 0; i < medians.head.size(); ++i) {
    slopes[past_width + i] = ClippedScore(shared.head_slopes[i], spread);
  }
  const std::vector<float> row =
      Ridge({slopes.data()}, target.data(), past_width, slopes.size());
  Prediction prediction;
  for (size_t i = 0; i < count; ++i) prediction.past.push_back(noise * row[i]);
  for (size_t i = 0; i < medians.head.size(); ++i) {
    prediction.head.push_back(noise * row[past_width + i]);
  }
  return prediction;
}

}  // namespace benchwatch::stats
