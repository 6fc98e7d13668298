#include "core/model/normalize.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "core/model/keep_if.h"
#include "core/model/name_index.h"
#include "core/model/series.h"
#include "core/model/series_keys.h"
#include "core/model/text.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::model {
namespace {

// Converts or clears `value`. Returns how many numbers were dropped.
template <typename Valued>
int ConvertValue(const Unit& unit, Valued& valued) {
  if (!valued.has_value()) return 0;
  valued.set_value(unit.ToBase(valued.value()));
  if (std::isfinite(valued.value())) return 0;
  valued.clear_value();
  return 1;
}

using Trials = google::protobuf::RepeatedPtrField<v1::Trial>;

int ConvertTrials(const Unit& unit, Trials& trials) {
  int dropped = 0;
  for (v1::Trial& trial : trials) {
    dropped += ConvertValue(unit, trial);
    const auto is_finite = [](double sample) { return std::isfinite(sample); };
    if (unit.multiplier == 1 && unit.divisor == 1 &&
        std::ranges::all_of(trial.samples(), is_finite))
      continue;
    int kept = 0;
    for (const double sample : trial.samples()) {
      const double converted = unit.ToBase(sample);
      if (std::isfinite(converted)) trial.set_samples(kept++, converted);
    }
    dropped += trial.samples_size() - kept;
    trial.mutable_samples()->Truncate(kept);
  }
  return dropped;
}

int ConvertNumbers(const Unit& unit, v1::Measurement& measurement) {
  return ConvertValue(unit, measurement) +
         ConvertTrials(unit, *measurement.mutable_trials()) +
         ConvertTrials(unit, *measurement.mutable_base_trials());
}

// `measurement` still has its unit as it was written.
v1::Direction ImpliedDirection(const v1::Measurement& measurement,
                               const Unit& unit) {
  if (unit.direction != v1::DIRECTION_UNSPECIFIED) return unit.direction;
  const bool bare = unit.name.empty() || unit.name == "count";
  const std::string& counted = measurement.metric().empty()
                                   ? measurement.benchmark()
                                   : measurement.metric();
  return CountsCost(measurement.unit()) || (bare && CountsCost(counted))
             ? v1::DIRECTION_LOWER_IS_BETTER
             : v1::DIRECTION_UNSPECIFIED;
}

void CompleteEach(Trials& trials, v1::Status inherited) {
  for (v1::Trial& trial : trials) {
    if (trial.status() == v1::STATUS_UNSPECIFIED) trial.set_status(inherited);
    if (!trial.samples().empty()) {
      trial.set_value(stats::Median(trial.samples()));
    }
  }
}

void CompleteTrials(v1::Measurement& measurement) {
  CompleteEach(*measurement.mutable_trials(),
               measurement.status() == v1::STATUS_UNSPECIFIED
                   ? v1::STATUS_OK
                   : measurement.status());
  CompleteEach(*measurement.mutable_base_trials(), v1::STATUS_OK);
}

// Derives status and value from the trials.
void Summarize(v1::Measurement& measurement) {
  absl::InlinedVector<double, 8> values;
  bool all_skipped = !measurement.trials().empty();
  for (const v1::Trial& trial : measurement.trials()) {
    if (trial.status() == v1::STATUS_OK && trial.has_value()) {
      values.push_back(trial.value());
    }
    if (IsFailure(trial.status()) && !IsFailure(measurement.status())) {
      measurement.set_status(trial.status());
    }
    all_skipped &= trial.status() == v1::STATUS_SKIPPED;
  }
  if (measurement.status() == v1::STATUS_UNSPECIFIED) {
    measurement.set_status(all_skipped ? v1::STATUS_SKIPPED : v1::STATUS_OK);
  }
  if (!measurement.has_value() && !values.empty()) {
    measurement.set_value(stats::Median(values));
  }
}

// Moves a summary into a trial, so that it can stand beside other trials.
void DemoteSummary(v1::Measurement& measurement) {
  if (measurement.trials().empty()) measurement.add_trials();
  v1::Trial& first = *measurement.mutable_trials(0);
  if (measurement.trials_size() == 1 && !first.has_value() &&
      measurement.has_value()) {
    first.set_value(measurement.value());
  }
  CompleteTrials(measurement);
  measurement.clear_value();
}

void MergeTrials(v1::Measurement& from, v1::Measurement& into) {
  DemoteSummary(from);
  // Many repeats of one series must not each pass over all earlier ones.
  if (into.trials_size() <= 1) DemoteSummary(into);
  into.clear_value();
  if (!IsFailure(into.status())) {
    into.set_status(IsFailure(from.status()) ? from.status()
                                             : v1::STATUS_UNSPECIFIED);
  }
  for (v1::Trial& trial : *from.mutable_trials()) {
    *into.add_trials() = std::move(trial);
  }
  into.mutable_base_trials()->MergeFrom(from.base_trials());
}

// Moves the trials of each series to its first measurement, and removes the
// others.
void MergeRepeatedSeries(v1::Run& run) {
  const SeriesKeys keys(run);
  const auto key_at = [&keys](int index) { return keys[index]; };
  NameIndex firsts;
  firsts.Reserve(keys.size());
  auto& measurements = *run.mutable_measurements();
  const std::vector<v1::Measurement*> all(measurements.pointer_begin(),
                                          measurements.pointer_end());
  int kept = 0;
  for (int i = 0; i < keys.size(); ++i) {
    const int first = firsts.Insert(keys[i], i, key_at);
    if (first == i) {
      measurements.SwapElements(kept++, i);
    } else {
      MergeTrials(*all[i], *all[first]);
    }
  }
  if (kept == keys.size()) return;
  measurements.DeleteSubrange(kept, keys.size() - kept);
  for (v1::Measurement& measurement : measurements) Summarize(measurement);
}

}  // namespace

void MeasurementNormalizer::Normalize(v1::Measurement& measurement,
                                      std::vector<std::string>& warnings) {
  const auto [unit, unseen] = units_.try_emplace(measurement.unit());
  if (unseen) unit->second = ParseUnit(measurement.unit());
  if (measurement.direction() == v1::DIRECTION_UNSPECIFIED) {
    measurement.set_direction(ImpliedDirection(measurement, unit->second));
  }
  if (measurement.unit() != unit->second.name)
    measurement.set_unit(unit->second.name);
  if (const int dropped = ConvertNumbers(unit->second, measurement)) {
    warnings.push_back(absl::StrCat(
        Quote(BenchmarkName(measurement)), ": dropped ", dropped,
        dropped == 1 ? " number that is" : " numbers that are", " not finite"));
  }
  CompleteTrials(measurement);
  Summarize(measurement);
}

std::vector<std::string> NormalizeRun(v1::Run* run) {
  std::vector<std::string> warnings;
  MeasurementNormalizer normalizer;
  bool any_empty = false;
  for (v1::Measurement& measurement : *run->mutable_measurements()) {
    normalizer.Normalize(measurement, warnings);
    any_empty |= IsEmpty(measurement);
  }
  MergeRepeatedSeries(*run);
  if (!any_empty) return warnings;
  for (const v1::Measurement& measurement : run->measurements()) {
    if (!IsEmpty(measurement)) continue;
    warnings.push_back(absl::StrCat(Quote(BenchmarkName(measurement)),
                                    ": dropped, as it has no value"));
  }
  KeepIf(*run->mutable_measurements(), std::not_fn(IsEmpty));
  return warnings;
}

}  // namespace benchwatch::model
