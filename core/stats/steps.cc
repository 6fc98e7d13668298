#include "core/stats/steps.h"

#include <algorithm>
#include <cmath>

#include "core/stats/order.h"
#include "core/stats/partition.h"

namespace benchwatch::stats {
namespace {

constexpr int kCellsPerDeviation = 3;
constexpr int kGainPerNat = 16;
constexpr int kMinSegment = 3;

GainTable HeavyTailedGains() {
  constexpr int kReach = 3 * kCellsPerDeviation;
  GainTable table{-kReach};
  for (int cell = -kReach; cell <= kReach; ++cell) {
    const double r = static_cast<double>(cell) / kCellsPerDeviation;
    table.gains.push_back(static_cast<int16_t>(
        std::lround(kGainPerNat * (3 - 2.5 * std::log1p(r * r / 4)))));
  }
  return table;
}

Segment MakeSegment(absl::Span<const double> values, int begin, int end) {
  return {begin, end, Median(values.subspan(begin, end - begin))};
}

}  // namespace

std::vector<Segment> FitLevels(absl::Span<const double> values,
                               double min_step) {
  constexpr double kMaxCell = 1 << 16;
  if (values.empty()) return {};
  const int count = static_cast<int>(values.size());
  const double noise = std::max(NeighbourNoise(values), min_step / 8);
  const double centre = Median(values);
  std::vector<int> cells;
  for (const double value : values) {
    cells.push_back(static_cast<int>(std::lround(std::clamp(
        (value - centre) * kCellsPerDeviation / noise, -kMaxCell, kMaxCell))));
  }
  const int lowest = std::ranges::min(cells);
  for (int& cell : cells) cell -= lowest;
  std::vector<int> starts =
      BestPartition(cells, HeavyTailedGains(),
                    static_cast<int>(kGainPerNat * 1.6 * std::log(count + 10)));
  starts.push_back(count);

  std::vector<Segment> segments;
  for (size_t i = 0; i + 1 < starts.size(); ++i) {
    Segment next = MakeSegment(values, starts[i], starts[i + 1]);
    while (!segments.empty() &&
           (std::min(next.size(), segments.back().size()) < kMinSegment ||
            std::abs(next.level - segments.back().level) <
                std::max(min_step, noise))) {
      next = MakeSegment(values, segments.back().begin, next.end);
      segments.pop_back();
    }
    segments.push_back(next);
  }
  return segments;
}

std::vector<double> Residuals(absl::Span<const double> values,
                              absl::Span<const Segment> segments) {
  std::vector<double> residuals(values.begin(), values.end());
  for (const Segment& segment : segments) {
    for (int i = segment.begin; i < segment.end; ++i) {
      residuals[i] -= segment.level;
    }
  }
  return residuals;
}

}  // namespace benchwatch::stats
