// Counts the instructions of one iteration of each benchmark in an unchanged
// Google Benchmark program.
//
// Each benchmark gets a process of its own, so that none sees the heap that
// another left. Callgrind counts from the start of the timed loop to its end.
// Where it cannot, as with hardware counters or in a program without symbols,
// the benchmark runs N and 2N iterations, and all else cancels.
#ifndef CLIENTS_MEASURE_GOOGLE_COUNTER_H_
#define CLIENTS_MEASURE_GOOGLE_COUNTER_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/run.pb.h"
#include "clients/measure/callgrind.h"
#include "clients/measure/google_report.h"
#include "clients/measure/instrument.h"
#include "clients/measure/launcher.h"
#include "clients/measure/trial.h"

namespace benchwatch::measure {

struct BenchmarkCount {
  // How it ended, and its instructions an iteration.
  v1::Trial trial;
  const char* metric = "";
  // Where callgrind found the loop: its dumps, their owner, and its iterations.
  Dumps loop;
  std::optional<Callgrind> callgrind;
  int64_t iterations = 0;
};

// The iterations that each benchmark is run for, by its name. The two sides of
// a comparison share them.
using IterationCounts = std::map<std::string, int64_t>;

class GoogleCounter {
 public:
  // `benchmarks` is what the plan's command reported when it was told to run
  // one iteration. `launcher` and `iterations` must outlive this.
  static absl::StatusOr<GoogleCounter> Start(
      Launcher& launcher, TrialPlan plan,
      std::vector<GoogleBenchmarkRun> benchmarks, IterationCounts& iterations);

  const std::vector<GoogleBenchmarkRun>& benchmarks() const {
    return benchmarks_;
  }

  // Uses valgrind where the hardware's counter cannot do it.
  absl::StatusOr<BenchmarkCount> Count(const GoogleBenchmarkRun& benchmark,
                                       Instrument instrument, uint64_t seed,
                                       const Listener& listener);

 private:
  // What a program does when it is told how many iterations to run.
  enum class Obeys { kNothing, kOnlyOne, kAnyNumber };

  struct Task {
    const GoogleBenchmarkRun& benchmark;
    Instrument instrument;
    uint64_t seed;
    const Listener& listener;
  };

  GoogleCounter(Launcher& launcher, TrialPlan plan,
                std::vector<GoogleBenchmarkRun> benchmarks,
                IterationCounts& iterations);

  TrialPlan PlanFor(const std::string& name, int64_t iterations,
                    int repetitions) const;
  absl::Status FindWhatItObeys();
  bool TakesIterations(const GoogleBenchmarkRun& benchmark) const;
  absl::StatusOr<CountedProcess> RunAlone(const Task& task,
                                          Callgrind::Scope scope,
                                          int64_t iterations, int repetitions);
  absl::StatusOr<BenchmarkCount> CountAt(const Task& task, int64_t iterations);
  absl::StatusOr<BenchmarkCount> CountDifference(const Task& task,
                                                 int64_t iterations);

  Launcher* launcher_;
  TrialPlan plan_;
  std::vector<GoogleBenchmarkRun> benchmarks_;
  IterationCounts* iterations_;
  Obeys obeys_ = Obeys::kNothing;
  bool has_symbols_ = true;
};

}  // namespace benchwatch::measure

#endif  // CLIENTS_MEASURE_GOOGLE_COUNTER_H_
