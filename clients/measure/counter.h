// Trials that count instructions in place of timing.
//
// A count means something only if the work is fixed, while most harnesses run
// for a fixed time. So a command first runs uncounted, which also warms it up.
// If it turns out to run Google Benchmark, google_counter.h takes over. If it
// prints the results of another such harness, it is refused. Any other command
// is counted twice, once hindered, and refused if it then does less work.
#ifndef CLIENTS_MEASURE_COUNTER_H_
#define CLIENTS_MEASURE_COUNTER_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "clients/measure/google_counter.h"
#include "clients/measure/instrument.h"
#include "clients/measure/launcher.h"
#include "clients/measure/trial.h"

namespace benchwatch::measure {

// Whether counted trials of a whole command differ enough to hide a small
// change, as they do where hash tables are salted at random.
bool CountsVary(absl::Span<const TrialOutcome> trials);

class Counter {
 public:
  // `launcher` must outlive this.
  Counter(Launcher& launcher, Instrument instrument)
      : launcher_(launcher), instrument_(instrument) {}

  // As RunTrial, but the outcome reports counts and nothing else: one for each
  // benchmark of Google Benchmark, or else one for the benchmark `name`.
  // FailedPrecondition if the command cannot be counted.
  absl::StatusOr<TrialOutcome> Count(const std::string& name,
                                     const TrialPlan& plan, uint64_t seed,
                                     const Listener& listener);

  // Makes a trial that failed report that as the count of `name`.
  TrialOutcome AsFailedCount(const std::string& name,
                             TrialOutcome failed) const;

  // Null unless the plan has been counted, and runs Google Benchmark.
  GoogleCounter* GoogleCounterOf(const TrialPlan& plan);

 private:
  // What is known of a command that has run well once.
  struct Known {
    std::optional<GoogleCounter> google;
    bool has_fixed_work = false;
    // The hindered trial, which serves as the next one.
    std::optional<TrialOutcome> spare;
  };

  // Adds the command to `known_`, or returns the trial in which it failed.
  absl::StatusOr<std::optional<TrialOutcome>> Inspect(const TrialPlan& plan,
                                                      uint64_t seed,
                                                      const Listener& listener);
  absl::StatusOr<TrialOutcome> CountCommand(const std::string& name,
                                            const TrialPlan& plan,
                                            uint64_t seed,
                                            const Listener& listener);
  absl::StatusOr<TrialOutcome> CountFixedWork(Known& known,
                                              const std::string& name,
                                              const TrialPlan& plan,
                                              uint64_t seed,
                                              const Listener& listener);
  absl::StatusOr<TrialOutcome> CountBenchmarks(GoogleCounter& google,
                                               const BenchmarkFilter& filter,
                                               uint64_t seed,
                                               const Listener& listener);

  Launcher& launcher_;
  const Instrument instrument_;
  std::map<CommandKey, Known> known_;
  IterationCounts iterations_;
};

}  // namespace benchwatch::measure

#endif  // CLIENTS_MEASURE_COUNTER_H_
