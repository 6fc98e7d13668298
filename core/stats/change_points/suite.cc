#include "core/stats/change_points/suite.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/stats/change_points/lasting_steps.h"
#include "core/stats/change_points/machine_noise.h"
#include "core/stats/change_points/shared_places.h"
#include "core/stats/change_points/tuning.h"
#include "core/stats/numerics/parallel.h"

namespace benchwatch::stats {
namespace {

// Without the machine's noise, a series' own wandering looks like steps. So a
// step must show in the values as they were measured, or be beyond all doubt.
bool StandsOut(absl::Span<const double> measured, const Step& step) {
  const double size = step.after - step.before;
  if (std::abs(size) >= kSuiteTuning.denoised_margins * step.margin)
    return true;
  const Step plain = MakeStep(measured, step.place, step.begin, step.end);
  return std::copysign(1, size) * (plain.after - plain.before) >=
         kSuiteTuning.measured_margins * plain.margin;
}

Changes FindChangesAlone(const SuiteSeries& series) {
  return FindChanges(series.values, series.trials, series.min_step);
}

Changes FindChangesWithout(const MachineNoise& machine, double loading,
                           const SuiteSeries& series) {
  std::vector<double> values(series.values.begin(), series.values.end());
  std::vector<double> removed(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    removed[i] = loading * machine.At(series.commits[i]);
    values[i] -= removed[i];
  }
  Changes changes =
      FindChanges(values, series.trials, series.min_step, removed);
  std::erase_if(changes.steps, [&](const Step& step) {
    return !StandsOut(series.values, step);
  });
  // The suite's own step stays in each series, and without its noise looks more
  // certain than it is.
  for (Step& step : changes.steps) {
    const double doubtful = loading * machine.ProvisionalStepAt(
                                          series.commits[step.place.likeliest]);
    step.provisional |= doubtful / (step.after - step.before) >= 0.5;
  }
  changes.denoised = true;
  return changes;
}

}  // namespace

std::vector<Changes> FindSuiteChanges(absl::Span<const SuiteSeries> suite,
                                      int threads) {
  std::map<int, std::vector<size_t>> members;
  for (size_t i = 0; i < suite.size(); ++i)
    members[suite[i].machine].push_back(i);

  std::vector<Changes> changes(suite.size());
  std::vector<bool> sampled(suite.size());
  std::map<int, MachineNoise> machines;
  for (const auto& [machine, own] : members) {
    const std::vector<size_t> sample = ChooseSample(suite, own);
    RunInParallel(sample.size(), threads, [&](size_t i) {
      changes[sample[i]] = FindChangesAlone(suite[sample[i]]);
    });
    for (const size_t i : sample) sampled[i] = true;
    machines.try_emplace(machine, suite, sample, changes);
  }
  RunInParallel(suite.size(), threads, [&](size_t i) {
    const MachineNoise& machine = machines.at(suite[i].machine);
    if (const double loading = machine.LoadingOf(suite[i]); loading > 0) {
      changes[i] = FindChangesWithout(machine, loading, suite[i]);
    } else if (!sampled[i]) {
      changes[i] = FindChangesAlone(suite[i]);
    }
  });
  PlaceStepsTogether(suite, changes);
  return changes;
}

}  // namespace benchwatch::stats
