#include "clients/measure/google_counter.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "clients/measure/filter.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/validate.h"

namespace benchwatch::measure {
namespace {

// How many instructions a loop should have at most. A difference needs more, to
// drown the few thousand by which a program's start and its report vary. These
// are no round numbers, so that no round benchmark lies at a boundary.
constexpr double kLoopInstructions = 1 << 22;
constexpr double kDifferenceInstructions = 1 << 26;

// The first repetition binds symbols and fills static variables.
constexpr int kLoopRepetitions = 2;

// A power of ten, so that a small change seldom changes it.
int64_t IterationsToFill(double instructions, double each) {
  int64_t iterations = 1;
  while (10.0 * iterations * std::max(each, 1.0) <= instructions) {
    iterations *= 10;
  }
  return iterations;
}

// Options in its code win over flags, and show in its name.
bool SetsOwnLength(const GoogleBenchmarkRun& benchmark) {
  return absl::StrContains(benchmark.name, "/iterations:") ||
         absl::StrContains(benchmark.name, "/min_time:") ||
         absl::StrContains(benchmark.name, "/min_warmup_time:");
}

// With its status, and no value.
v1::Trial TrialOfBenchmark(const CountedProcess& counted) {
  v1::Trial trial = counted.outcome.process;
  if (!counted.count) return trial;
  const GoogleBenchmarkRun& benchmark = counted.benchmarks.front();
  if (benchmark.status != v1::STATUS_OK) {
    trial.set_status(benchmark.status);
    trial.clear_exit_code();
    trial.set_output(
        model::ToStorableText(benchmark.message, model::kMaxOutputBytes));
  }
  return trial;
}

absl::Status CannotCount(const GoogleBenchmarkRun& benchmark,
                         absl::string_view why) {
  return absl::FailedPreconditionError(
      absl::StrCat("cannot count ", model::Quote(benchmark.name), ": ", why));
}

}  // namespace

absl::StatusOr<GoogleCounter> GoogleCounter::Start(
    Launcher& launcher, TrialPlan plan,
    std::vector<GoogleBenchmarkRun> benchmarks, IterationCounts& iterations) {
  GoogleCounter counter(launcher, std::move(plan), std::move(benchmarks),
                        iterations);
  RETURN_IF_ERROR(counter.FindWhatItObeys());
  return counter;
}

GoogleCounter::GoogleCounter(Launcher& launcher, TrialPlan plan,
                             std::vector<GoogleBenchmarkRun> benchmarks,
                             IterationCounts& iterations)
    : launcher_(&launcher),
      plan_(std::move(plan)),
      benchmarks_(std::move(benchmarks)),
      iterations_(&iterations) {}

TrialPlan GoogleCounter::PlanFor(const std::string& name, int64_t iterations,
                                 int repetitions) const {
  TrialPlan plan = {.process = plan_.process, .time_only = true};
  SetGoogleFlag("filter", ExactPattern({name}), plan.process);
  FixGoogleIterations(iterations, repetitions, plan.process);
  return plan;
}

// Reports name their version only since 1.8.4, and a script may override any
// flag. So this tries it out.
absl::Status GoogleCounter::FindWhatItObeys() {
  const auto is_witness = [](const GoogleBenchmarkRun& benchmark) {
    return benchmark.status == v1::STATUS_OK && !SetsOwnLength(benchmark) &&
           benchmark.last_iterations > 0;
  };
  const auto witness = std::ranges::find_if(benchmarks_, is_witness);
  if (witness == benchmarks_.end() ||
      witness->last_iterations != witness->threads) {
    return absl::OkStatus();
  }
  constexpr int kOddNumber = 3;
  ASSIGN_OR_RETURN(
      const ReportedTrial tried,
      RunWithGoogleReport(*launcher_, PlanFor(witness->name, kOddNumber, 1),
                          /*seed=*/1, {}));
  const bool obeyed =
      tried.benchmarks.size() == 1 &&
      tried.benchmarks[0].last_iterations == kOddNumber * witness->threads;
  obeys_ = obeyed ? Obeys::kAnyNumber : Obeys::kOnlyOne;
  return absl::OkStatus();
}

bool GoogleCounter::TakesIterations(const GoogleBenchmarkRun& benchmark) const {
  return obeys_ == Obeys::kAnyNumber && !SetsOwnLength(benchmark);
}

absl::StatusOr<BenchmarkCount> GoogleCounter::Count(
    const GoogleBenchmarkRun& benchmark, Instrument instrument, uint64_t seed,
    const Listener& listener) {
  if (instrument && !TakesIterations(benchmark)) {
    RETURN_IF_ERROR(
        RequireValgrind(absl::StrCat("counting ", model::Quote(benchmark.name),
                                     ", whose iterations no flag sets,"),
                        *launcher_));
    instrument.reset();
  }
  const Task task = {benchmark, instrument, seed, listener};
  if (!TakesIterations(benchmark)) return CountAt(task, 1);
  if (const auto known = iterations_->find(benchmark.name);
      known != iterations_->end()) {
    return CountAt(task, known->second);
  }
  // The choice rests on counts alone, so that each machine makes the same. A
  // difference of few iterations is rough, and takes several steps.
  constexpr int64_t kLargestStep = 1000;
  for (int64_t iterations = 1;;) {
    ASSIGN_OR_RETURN(BenchmarkCount count, CountAt(task, iterations));
    if (!count.trial.has_value()) return count;
    const bool exact = !count.loop.empty();
    const int64_t wanted =
        IterationsToFill(exact ? kLoopInstructions : kDifferenceInstructions,
                         count.trial.value());
    if (!exact && wanted > kLargestStep * iterations) {
      iterations *= kLargestStep;
      continue;
    }
    (*iterations_)[benchmark.name] = wanted;
    if (wanted == iterations) return count;
    return CountAt(task, wanted);
  }
}

absl::StatusOr<CountedProcess> GoogleCounter::RunAlone(const Task& task,
                                                       Callgrind::Scope scope,
                                                       int64_t iterations,
                                                       int repetitions) {
  const std::string& name = task.benchmark.name;
  ASSIGN_OR_RETURN(CountedProcess counted,
                   CountProcess(task.instrument, scope,
                                PlanFor(name, iterations, repetitions),
                                task.seed, *launcher_, task.listener));
  if (counted.count &&
      (counted.benchmarks.size() != 1 || counted.benchmarks[0].name != name)) {
    return CannotCount(task.benchmark,
                       "the command does not run it alone when asked to\nName "
                       "the benchmark program itself, or take "
                       "--benchmark_filter out of the script.");
  }
  return counted;
}

absl::StatusOr<BenchmarkCount> GoogleCounter::CountAt(const Task& task,
                                                      int64_t iterations) {
  if (task.instrument || !has_symbols_) {
    return CountDifference(task, iterations);
  }
  ASSIGN_OR_RETURN(
      CountedProcess counted,
      RunAlone(task, Callgrind::Scope::kLoops, iterations, kLoopRepetitions));
  BenchmarkCount count = {TrialOfBenchmark(counted), MetricOf(task.instrument)};
  if (count.trial.status() != v1::STATUS_OK) return count;
  const GoogleBenchmarkRun& ran = counted.benchmarks.front();
  count.loop = counted.callgrind->DumpsOfLastLoop(ran.threads);
  if (count.loop.empty()) {
    has_symbols_ = false;
    return CountDifference(task, iterations);
  }
  count.iterations = ran.last_iterations;
  if (count.iterations == 0) {
    if (obeys_ == Obeys::kNothing || SetsOwnLength(ran)) {
      return CannotCount(ran,
                         "its report does not say how many iterations ran\n"
                         "Use DisplayAggregatesOnly in place of "
                         "ReportAggregatesOnly.");
    }
    count.iterations = iterations * ran.threads;
  }
  count.trial.set_value(CountInstructions(count.loop) /
                        static_cast<double>(count.iterations));
  count.callgrind.emplace(*std::move(counted.callgrind));
  return count;
}

absl::StatusOr<BenchmarkCount> GoogleCounter::CountDifference(
    const Task& task, int64_t iterations) {
  if (!TakesIterations(task.benchmark)) {
    return CannotCount(
        task.benchmark,
        "no flag sets its iterations, and the program has no "
        "symbols by which to find its loop\nDo not strip the "
        "program, or link Google Benchmark as a shared library.");
  }
  BenchmarkCount count = {.metric = MetricOf(task.instrument)};
  double instructions = 0;
  for (const auto& [times, sign] : {std::pair(1, -1), std::pair(2, 1)}) {
    ASSIGN_OR_RETURN(const CountedProcess counted,
                     RunAlone(task, Callgrind::Scope::kCommand,
                              times * iterations, /*repetitions=*/1));
    count.trial = TrialOfBenchmark(counted);
    if (count.trial.status() != v1::STATUS_OK) return count;
    instructions += sign * *counted.count;
    count.iterations += sign * counted.benchmarks.front().all_iterations;
  }
  // A report of aggregates has no iterations, and a batch rounds them up.
  if (count.iterations <= 0) count.iterations = iterations;
  count.trial.set_value(std::max(instructions, 0.0) /
                        static_cast<double>(count.iterations));
  return count;
}

}  // namespace benchwatch::measure
