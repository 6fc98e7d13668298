// The distribution of a point's distance from its level. Real noise is
// one-sided, heavy-tailed and often has several modes, so it is learned from
// each series.
//
// Values are rounded to the "cells" of a grid. A "gain" is a point's
// log-likelihood minus that of an outlier, and is never negative, which limits
// what one outlier can cost.
#ifndef CORE_STATS_CHANGE_POINTS_NOISE_MODEL_H_
#define CORE_STATS_CHANGE_POINTS_NOISE_MODEL_H_

#include <vector>

#include "absl/types/span.h"
#include "core/stats/change_points/partition.h"
#include "core/stats/change_points/tuning.h"

namespace benchwatch::stats {

inline constexpr int kCellsPerDeviation = 3;
inline constexpr int kGainPerNat = 16;
inline constexpr int kFarCells = kNoiseTuning.far * kCellsPerDeviation;

// A standard deviation from neighbouring points, which ties, as from a coarse
// timer, do not shrink to nothing. At least `least`, which must be positive.
double NoiseScale(absl::Span<const double> values, double least);

// The values' cells, from 0 up. Empty stretches that no table spans are
// shortened, so that the grid stays small whatever the values' range.
std::vector<int> ToCells(absl::Span<const double> values, double noise);

// The prior: Student's t distribution, with a floor for outliers.
GainTable HeavyTailedGains();

// A kernel density estimate of the residuals, with a triangular kernel. It is
// mixed with the prior, which dominates if there are few residuals.
GainTable LearnGains(absl::Span<const int> residuals);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_CHANGE_POINTS_NOISE_MODEL_H_
