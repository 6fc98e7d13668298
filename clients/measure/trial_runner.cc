#include "clients/measure/trial_runner.h"

#include <algorithm>
#include <utility>

#include "absl/memory/memory.h"
#include "clients/measure/perf.h"
#include "core/model/status_macros.h"

namespace benchwatch::measure {

absl::StatusOr<std::unique_ptr<TrialRunner>> TrialRunner::Start(
    TrialMethod method) {
  auto runner = absl::WrapUnique(new TrialRunner);
  ASSIGN_OR_RETURN(runner->launcher_, Launcher::Start());
  Launcher& launcher = *runner->launcher_;
  if (method.count) {
    ASSIGN_OR_RETURN(const Instrument instrument,
                     ChooseInstrument(method.counter, launcher));
    runner->counter_.emplace(launcher, instrument);
  }
  if (method.profile) RETURN_IF_ERROR(runner->RequireProfiler());
  return runner;
}

absl::StatusOr<TrialOutcome> TrialRunner::Measure(const std::string& name,
                                                  const TrialPlan& plan,
                                                  uint64_t seed,
                                                  const Listener& listener) {
  ASSIGN_OR_RETURN(TrialOutcome trial,
                   counter_ ? counter_->Count(name, plan, seed, listener)
                            : Run(plan, seed, listener));
  Seen& seen = seen_[KeyOf(plan)];
  seen.reported.Add(trial.reported);
  if (trial.process.status() == v1::STATUS_OK) {
    seen.cpu_time = std::max(seen.cpu_time.value_or(absl::ZeroDuration()),
                             trial.ending.cpu_time);
  }
  return trial;
}

TrialOutcome TrialRunner::AsMeasured(const std::string& name,
                                     TrialOutcome failed) const {
  if (!counter_) return failed;
  return counter_->AsFailedCount(name, std::move(failed));
}

absl::Status TrialRunner::RequireProfiler() {
  return counter_ ? RequireValgrind("profiling with --count", *launcher_)
                  : RequirePerf(*launcher_);
}

absl::StatusOr<Recording> TrialRunner::Profile(const ProfileTask& task) {
  const Seen& seen = seen_[KeyOf(task.plan)];
  if (!seen.cpu_time) return Recording();
  return counter_
             ? RecordCounts(task, counter_->GoogleCounterOf(task.plan),
                            *launcher_)
             : RecordSamples(task, seen.reported, *seen.cpu_time, *launcher_);
}

absl::StatusOr<TrialOutcome> TrialRunner::Run(const TrialPlan& plan,
                                              uint64_t seed,
                                              const Listener& listener) {
  return RunTrial(*launcher_, plan, seed, listener);
}

}  // namespace benchwatch::measure
