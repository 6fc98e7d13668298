#include "core/stats/gate/limit_model.h"

#include <algorithm>
#include <cmath>

#include "core/stats/gate/settings.h"
#include "core/stats/numerics/lanes.h"

namespace benchwatch::stats {
namespace {

// From -1 to 1. Cheaper than tanh.
float Softsign(float x) { return x / (1 + std::abs(x)); }

}  // namespace

Features ModelInputs(const Features& features) {
  Features inputs;
  for (size_t i = 0; i < kFeatureCount; ++i) {
    inputs[i] = Softsign(features[i] / 4);
  }
  return inputs;
}

ModelLimits PredictLimits(const LimitModel& model, const Features& features,
                          int runs, double share) {
  constexpr size_t kUnits = LimitModel::kUnits;
  const Features inputs = ModelInputs(features);
  std::array<float, kUnits> hidden = model.hidden_biases;
  for (size_t i = 0; i < kFeatureCount; ++i) {
    AddMultiple(std::clamp(inputs[i], model.lowest[i], model.highest[i]),
                &model.hidden_weights[i * kUnits], hidden.data(), kUnits);
  }
  for (float& unit : hidden) unit = std::max(unit, 0.0F);
  const auto output = [&](size_t i) {
    return model.output_biases[i] +
           Dot(&model.output_weights[i * kUnits], hidden.data(), kUnits);
  };

  ModelLimits limits;
  double sum = 0;
  for (size_t i = 0; i < kSummaryCount; ++i) {
    sum += limits.weights[i] = std::exp(double{output(2 + i)});
  }
  for (double& weight : limits.weights) weight /= sum;
  for (size_t i = 0; i < kOffsetCount; ++i) {
    limits.centre += Softsign(output(2 + kSummaryCount + i)) * features[i];
  }
  const double width = std::exp(output(0));
  const double tail = 0.4 + 0.3 * Softsign(output(1));
  // More peers than the model has seen divide the share among themselves.
  const float most = model.highest[kLogPeers];
  const double rarity =
      std::max(0.0F, features[kLogPeers] - 4 * most / (1 - most)) -
      std::log(share);
  const auto limit = [&](const LimitModel::ByRuns& odds, double rarer) {
    const double threshold = odds[std::min<size_t>(runs, odds.size()) - 1] +
                             model.odds_per_rarity * (rarity + rarer);
    return width * std::sinh(2 + tail * threshold);
  };
  const double readings = std::pow(features[kPastShortness], -2);
  limits.alarm = limit(
      model.alarm_odds,
      std::log1p(kGate.short_past * (1 + features[kLogPeers]) / readings));
  limits.suspect = limit(model.suspect_odds, 0);
  return limits;
}

}  // namespace benchwatch::stats
