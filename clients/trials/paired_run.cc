#include "clients/trials/paired_run.h"

#include <algorithm>

#include "clients/measure/combine.h"
#include "core/model/normalize.h"
#include "core/model/series.h"

namespace benchwatch::trials {
namespace {

// What one process saw of a series.
v1::Trial AsOneTrial(const v1::Measurement& measurement) {
  const auto& all = measurement.trials();
  const auto failed =
      std::ranges::find_if(all, model::IsFailure, &v1::Trial::status);
  v1::Trial trial = failed != all.end() ? *failed : all[0];
  trial.clear_samples();
  trial.set_status(measurement.status());
  if (measurement.has_value()) trial.set_value(measurement.value());
  return trial;
}

void PadWithSkipped(int pairs, v1::Measurement& measurement) {
  while (measurement.trials_size() < pairs) {
    measurement.add_trials()->set_status(v1::STATUS_SKIPPED);
    measurement.add_base_trials()->set_status(v1::STATUS_SKIPPED);
  }
}

}  // namespace

std::vector<std::string> PairedRun::Add(measure::TrialOutcome base,
                                        measure::TrialOutcome head) {
  const bool has_process_metrics =
      base.has_process_metrics && head.has_process_metrics;
  const auto measured = [&](measure::TrialOutcome trial) {
    trial.has_process_metrics = has_process_metrics;
    any_reported_ |= !trial.reported.runs().empty();
    any_failed_ |= trial.process.status() != v1::STATUS_OK;
    return measure::CombineTrials(name_, {std::move(trial)});
  };
  const v1::Results on_head = measured(std::move(head));
  const v1::Results on_base = measured(std::move(base));
  const int pair = pair_count_++;
  for (v1::Measurement& known : *run_.mutable_measurements()) {
    PadWithSkipped(pair_count_, known);
  }
  for (const v1::Measurement& seen : on_head.runs(0).measurements()) {
    *Find(seen).mutable_trials(pair) = AsOneTrial(seen);
  }
  for (const v1::Measurement& seen : on_base.runs(0).measurements()) {
    *Find(seen).mutable_base_trials(pair) = AsOneTrial(seen);
  }
  // The wall time comes first, and gates as it would for all trials combined.
  if (has_process_metrics) {
    Find(on_head.runs(0).measurements(0))
        .set_auxiliary(any_reported_ && !any_failed_);
  }
  return {on_head.warnings().begin(), on_head.warnings().end()};
}

v1::Measurement& PairedRun::Find(const v1::Measurement& like) {
  v1::Measurement*& found = by_series_[model::SeriesKey(like)];
  if (found == nullptr) {
    found = run_.add_measurements();
    model::CopySeriesFields(like, found);
    PadWithSkipped(pair_count_, *found);
  }
  return *found;
}

}  // namespace benchwatch::trials
