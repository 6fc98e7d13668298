// How far chance can take a series' head, as learned from real histories.
//
// A small neural network maps the features to a blend of the head's summaries,
// a centre, a width and a tail weight. The log-odds that the head is really
// slower are then
//
//   (asinh((blend / noise - centre) / width) - 2) / tail.
//
// They rise with the head, so each threshold on them is a limit in closed form.
#ifndef CORE_STATS_GATE_LIMIT_MODEL_H_
#define CORE_STATS_GATE_LIMIT_MODEL_H_

#include <array>
#include <cstddef>

#include "core/stats/gate/features.h"

namespace benchwatch::stats {

// Only floats, in the order in which tools/fit_gate writes them.
struct LimitModel {
  static constexpr size_t kUnits = 32;
  // The width, the tail weight, and a weight for each summary and offset.
  static constexpr size_t kOutputs = 2 + size_t{kSummaryCount} + kOffsetCount;
  // For one, two, and three or more runs.
  using ByRuns = std::array<float, 3>;

  // Inputs are clamped to the range that was seen in the fitting.
  Features lowest;
  Features highest;
  // One hidden layer of rectified linear units, by feature and then by unit.
  std::array<float, kFeatureCount * kUnits> hidden_weights;
  std::array<float, kUnits> hidden_biases;
  // By output and then by unit.
  std::array<float, kOutputs * kUnits> output_weights;
  std::array<float, kOutputs> output_biases;
  // The log-odds that give a report's false-alarm rates.
  ByRuns alarm_odds;
  ByRuns suspect_odds;
  // How far they rise when the rate is to fall by a factor of e.
  float odds_per_rarity;
};

// In fitted_model.cc, which is generated.
extern const LimitModel kFittedModel;

// The features as the network takes them, before they are clamped.
Features ModelInputs(const Features& features);

struct ModelLimits {
  // The blend's weights, which are positive and add up to 1.
  Summaries weights{};
  // The rest are in units of the series' noise.
  double centre = 0;
  // Above the centre.
  double alarm = 0;
  double suspect = 0;
};

// `share` is the part of the report's false-alarm limit that the series has
// together with its peers.
ModelLimits PredictLimits(const LimitModel& model, const Features& features,
                          int runs, double share);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_GATE_LIMIT_MODEL_H_
