// Runs trials in the way that the user chose: timed or counted, and profiled.
#ifndef CLIENTS_MEASURE_TRIAL_RUNNER_H_
#define CLIENTS_MEASURE_TRIAL_RUNNER_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "clients/measure/counter.h"
#include "clients/measure/filter.h"
#include "clients/measure/instrument.h"
#include "clients/measure/launcher.h"
#include "clients/measure/profiler.h"
#include "clients/measure/trial.h"

namespace benchwatch::measure {

// The default seed of counted trials. A random one would change their work.
inline constexpr int kSeedOfCounts = 1;

struct TrialMethod {
  // Count instructions, and do not time.
  bool count = false;
  CounterKind counter = CounterKind::kAutomatic;
  // The user asked for profiles, so a profiler must be there.
  bool profile = false;
  // Never run only some of a harness's benchmarks to save time.
  bool no_filter = false;
};

class TrialRunner {
 public:
  // Call this early, as Launcher::Start. It fails if a tool is missing.
  static absl::StatusOr<std::unique_ptr<TrialRunner>> Start(TrialMethod method);

  // `name` is the benchmark that the whole command is.
  absl::StatusOr<TrialOutcome> Measure(const std::string& name,
                                       const TrialPlan& plan, uint64_t seed,
                                       const Listener& listener);
  // Gives a failure that the caller has made the series that Measure would.
  TrialOutcome AsMeasured(const std::string& name, TrialOutcome failed) const;
  // For builds and warm-ups, which are never counted.
  absl::StatusOr<TrialOutcome> Run(const TrialPlan& plan, uint64_t seed,
                                   const Listener& listener);

  // The benchmarks that the plan's measured trials have reported.
  const BenchmarkList& ReportedBy(const TrialPlan& plan) {
    return seen_[KeyOf(plan)].reported;
  }

  // Fails, with the remedy, unless there is perf, or for counts valgrind.
  absl::Status RequireProfiler();
  // Records nothing of a plan that has had no successful trial.
  absl::StatusOr<Recording> Profile(const ProfileTask& task);

  // The seed of the trial with this index. Counts must repeat, so their trials
  // all get the first.
  uint64_t SeedOf(uint64_t first_seed, uint64_t index) const {
    return counter_ ? first_seed : first_seed + index;
  }

 private:
  struct Seen {
    BenchmarkList reported;
    // Of the longest trial that succeeded.
    std::optional<absl::Duration> cpu_time;
  };

  TrialRunner() = default;

  std::unique_ptr<Launcher> launcher_;
  std::optional<Counter> counter_;
  std::map<CommandKey, Seen> seen_;
};

}  // namespace benchwatch::measure

#endif  // CLIENTS_MEASURE_TRIAL_RUNNER_H_
