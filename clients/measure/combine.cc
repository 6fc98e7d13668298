#include "clients/measure/combine.h"

#include <functional>
#include <iterator>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/types/span.h"
#include "core/model/normalize.h"
#include "core/model/series.h"
#include "core/model/text.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::measure {
namespace {

// Below this, starting a process is a tenth or more of what was measured.
constexpr absl::Duration kShortestTrusted = absl::Milliseconds(10);

bool HasReported(const TrialOutcome& trial) {
  return !trial.reported.runs().empty();
}

bool HasSucceeded(const TrialOutcome& trial) {
  return trial.process.status() == v1::STATUS_OK;
}

void AddProcessMetrics(const std::string& name,
                       absl::Span<const TrialOutcome> trials, v1::Run& run) {
  const auto add = [&](const char* metric, const char* unit) {
    v1::Measurement* measurement = run.add_measurements();
    measurement->set_benchmark(name);
    measurement->set_metric(metric);
    measurement->set_unit(unit);
    measurement->set_direction(v1::DIRECTION_LOWER_IS_BETTER);
    measurement->set_auxiliary(true);
    return measurement;
  };
  v1::Measurement* wall = add(model::kWallTime, "s");
  v1::Measurement* cpu = add(kCpuTime, "s");
  v1::Measurement* memory = add(kPeakMemory, "B");
  wall->set_auxiliary(absl::c_any_of(trials, HasReported) &&
                      absl::c_all_of(trials, HasSucceeded));
  for (const TrialOutcome& trial : trials) {
    const ProcessResult& ending = trial.ending;
    for (const auto& [measurement, value] :
         {std::pair(wall, absl::ToDoubleSeconds(ending.wall_time)),
          std::pair(cpu, absl::ToDoubleSeconds(ending.cpu_time)),
          std::pair(memory, static_cast<double>(ending.peak_bytes))}) {
      v1::Trial& added = *measurement->add_trials() = trial.process;
      added.set_value(value);
      if (measurement != wall) added.clear_output();
    }
  }
}

void MoveReported(TrialOutcome& trial, v1::Run& run) {
  for (v1::Measurement& measurement :
       *trial.reported.mutable_runs(0)->mutable_measurements()) {
    if (measurement.trials().empty()) {
      v1::Trial* only = measurement.add_trials();
      if (measurement.has_value()) only->set_value(measurement.value());
    }
    for (v1::Trial& own : *measurement.mutable_trials()) {
      if (!own.has_seed()) own.set_seed(trial.process.seed());
    }
    *run.add_measurements() = std::move(measurement);
  }
}

std::vector<std::string> TrialWarnings(absl::Span<const TrialOutcome> trials) {
  std::vector<std::string> warnings;
  std::vector<double> seconds;
  int silent = 0;
  for (const TrialOutcome& trial : trials) {
    absl::c_copy(trial.reported.warnings(), std::back_inserter(warnings));
    if (!trial.unreadable.ok()) {
      warnings.emplace_back(trial.unreadable.message());
    }
    if (trial.ending.left_processes) {
      warnings.emplace_back(
          "the command left processes running, which were ended and are not "
          "part of its times");
    }
    if (!HasSucceeded(trial)) continue;
    seconds.push_back(absl::ToDoubleSeconds(trial.ending.wall_time));
    silent += HasReported(trial) ? 0 : 1;
  }
  if (absl::c_any_of(trials, HasReported)) {
    if (silent > 0) {
      warnings.push_back(absl::StrCat(silent, " of ", trials.size(),
                                      " trials reported no results"));
    }
  } else if (!seconds.empty()) {
    const absl::Duration typical = absl::Seconds(stats::Median(seconds));
    if (typical < kShortestTrusted) {
      warnings.push_back(absl::StrFormat(
          "the command took %.1f ms, which is too short to trust: below %d ms, "
          "much of that is the start of a process. Make it repeat its work",
          absl::ToDoubleMilliseconds(typical),
          absl::ToInt64Milliseconds(kShortestTrusted)));
    }
  }
  return warnings;
}

}  // namespace

v1::Results CombineTrials(const std::string& name,
                          std::vector<TrialOutcome> trials) {
  v1::Results results;
  results.set_format(kTimedFormat);
  v1::Run& run = *results.add_runs();
  if (absl::c_all_of(trials, std::mem_fn(&TrialOutcome::has_process_metrics))) {
    AddProcessMetrics(name, trials, run);
  }
  std::vector<std::string> warnings = TrialWarnings(trials);
  for (TrialOutcome& trial : trials) {
    if (!HasReported(trial)) continue;
    results.set_format(trial.reported.format());
    MoveReported(trial, run);
  }
  absl::c_move(model::NormalizeRun(&run), std::back_inserter(warnings));
  absl::flat_hash_set<std::string> said;
  for (const std::string& warning : warnings) {
    if (said.insert(warning).second) {
      results.add_warnings(model::ToStorableText(warning));
    }
  }
  return results;
}

}  // namespace benchwatch::measure
