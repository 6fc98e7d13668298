#include "core/analysis/compare/machine_pools.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/string_view.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::analysis {
namespace {

std::vector<int> NumberModels(const model::Timeline& timeline) {
  using Model = std::pair<absl::string_view, int>;
  const auto model_of = [](const model::TimelineRun& entry) {
    const v1::Hardware& hardware = entry.run->hardware();
    return Model(hardware.cpu_model(), hardware.cores());
  };
  std::map<Model, size_t> counts;
  for (const auto& entry : timeline.runs) ++counts[model_of(entry)];
  // Common models go by name, not by count, so that neighbouring windows give
  // their levels in terms of the same one.
  std::map<Model, int> numbers;
  for (const bool common : {true, false}) {
    for (const auto& [name, count] : counts) {
      if ((5 * count >= timeline.runs.size()) == common) {
        numbers.emplace(name, static_cast<int>(numbers.size()));
      }
    }
  }
  std::vector<int> models;
  models.reserve(timeline.runs.size());
  for (const auto& entry : timeline.runs) {
    models.push_back(numbers[model_of(entry)]);
  }
  return models;
}

}  // namespace

MachinePools::MachinePools(const model::Timeline& timeline)
    : model_of_run_(NumberModels(timeline)) {
  // Beyond this many, the rare models are left as noise.
  constexpr int kMaxPooledModels = 32;
  const int count =
      model_of_run_.empty() ? 0 : std::ranges::max(model_of_run_) + 1;
  for (int model = 0; model < count; ++model) {
    int pool = model < kMaxPooledModels ? 0 : model;
    while (pool < model && !TakesTurns(model, pool)) ++pool;
    pool_of_model_.push_back(pool);
    mixed_ |= pool != model;
  }
}

bool MachinePools::TakesTurns(int model, int pool) const {
  constexpr int kMaxMeanTurn = 6;
  int own = 0;
  int others = 0;
  int switches = 0;
  bool was_own = false;
  for (const int seen : model_of_run_) {
    if (seen > model || (seen < model && pool_of_model_[seen] != pool)) {
      continue;
    }
    const bool is_own = seen == model;
    if (own + others > 0 && is_own != was_own) ++switches;
    ++(is_own ? own : others);
    was_own = is_own;
  }
  return switches >= 2 && 2 * std::min(own, others) <= kMaxMeanTurn * switches;
}

std::vector<double> MachinePools::Offsets(
    absl::Span<const int> runs, absl::Span<const double> values) const {
  std::vector<double> by_model(pool_of_model_.size());
  for (int model = 0; model < static_cast<int>(by_model.size()); ++model) {
    const int pool = pool_of_model_[model];
    if (pool == model) continue;
    // Compare neighbouring runs, so that a step in the code is not taken for a
    // difference between models.
    std::vector<double> differences;
    int previous_model = -1;
    double previous = 0;
    for (size_t i = 0; i < runs.size(); ++i) {
      const int seen = model_of_run_[runs[i]];
      if (seen > model || pool_of_model_[seen] != pool) continue;
      const double value = values[i] - by_model[seen];
      if (previous_model >= 0 && (seen == model) != (previous_model == model)) {
        differences.push_back(seen == model ? value - previous
                                            : previous - value);
      }
      previous_model = seen;
      previous = value;
    }
    if (!differences.empty()) by_model[model] = stats::Median(differences);
  }
  std::vector<double> offsets;
  offsets.reserve(runs.size());
  for (const int run : runs) offsets.push_back(by_model[model_of_run_[run]]);
  return offsets;
}

}  // namespace benchwatch::analysis
