#include "clients/measure/counter.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "clients/measure/capture.h"
#include "clients/measure/combine.h"
#include "clients/measure/command_editor.h"
#include "clients/measure/google_report.h"
#include "core/formats/syntax/match.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"

namespace benchwatch::measure {
namespace {

// The most by which the counts of fixed work may differ.
constexpr double kMostCountSpread = 0.01;

// Hindering makes a process up to this many times slower.
constexpr int kHinderedSlowdown = 5;

constexpr char kCountFixedWork[] =
    "Count a command that does a fixed amount of work, or leave out --count.";

// Whether the harness that writes this format chooses its own iterations.
bool ChoosesIterations(absl::string_view format) {
  constexpr absl::string_view kFormats[] = {"asv",
                                            "benchmark-ips-json",
                                            "benchmark-ips-text",
                                            "benchmarkdotnet",
                                            "benchmarkjs",
                                            "catch2-console",
                                            "catch2-xml",
                                            "criterion",
                                            "dart",
                                            "divan",
                                            "hyperfine",
                                            "jmh",
                                            "jmh-text",
                                            "julia",
                                            "pyperf",
                                            "pytest-benchmark",
                                            "rust-libtest",
                                            "vitest"};
  return absl::c_linear_search(kFormats, format);
}

// `printed` is the end of the command's output.
absl::Status RefuseOtherHarnesses(Process process, const std::string& format,
                                  const std::string& printed) {
  // The tables of pytest-benchmark and timeit, which are in no known format.
  static const LazyRE2 kUnreadHarness = {
      R"(OPS: Operations Per Second|loops?, best of \d+)"};
  if (format.starts_with("google-benchmark") ||
      CommandEditor(process).FindPrefix("--benchmark_")) {
    return absl::FailedPreconditionError(
        "cannot count this command, as Google Benchmark reported no benchmark "
        "through BENCHMARK_OUT\nCheck the filter. Name the benchmark program "
        "itself, or take --benchmark_out out of the script.");
  }
  if (format == "go-bench" || format == "go-json") {
    return absl::FailedPreconditionError(
        "cannot count Go's benchmarks, as its scheduler and garbage collector "
        "do different work each time\nLeave out --count.");
  }
  if (!ChoosesIterations(format) && !formats::Holds(printed, kUnreadHarness)) {
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(absl::StrCat(
      "cannot count this command, as its harness",
      format.empty() ? "" : absl::StrCat(" (", format, ")"),
      " chooses its own number of iterations\nOnly Google Benchmark is counted "
      "by the iteration. ",
      kCountFixedWork));
}

void AddCount(const std::string& name, const char* metric,
              const v1::Trial& trial, TrialOutcome& outcome) {
  outcome.has_process_metrics = false;
  if (outcome.reported.runs().empty()) outcome.reported.add_runs();
  v1::Measurement& count =
      *outcome.reported.mutable_runs(0)->add_measurements();
  count.set_benchmark(model::ToStorableText(name));
  count.set_metric(metric);
  count.set_unit("count");
  count.set_direction(v1::DIRECTION_LOWER_IS_BETTER);
  *count.add_trials() = trial;
}

// An outcome that reports the count of the whole command, or its failure.
TrialOutcome WithCount(TrialOutcome outcome, const std::string& name,
                       const char* metric, std::optional<double> count) {
  v1::Trial trial = outcome.process;
  if (count) trial.set_value(*count);
  outcome.reported.Clear();
  outcome.reported.set_format(kTimedFormat);
  AddCount(name, metric, trial, outcome);
  return outcome;
}

double CountIn(const TrialOutcome& outcome) {
  return outcome.reported.runs(0).measurements(0).trials(0).value();
}

}  // namespace

bool CountsVary(absl::Span<const TrialOutcome> trials) {
  constexpr double kNegligible = 5e-5;
  const auto is_count = [](const TrialOutcome& trial) {
    return trial.reported.format() == kTimedFormat &&
           trial.process.status() == v1::STATUS_OK;
  };
  if (trials.empty() || !std::ranges::all_of(trials, is_count)) return false;
  const auto [least, most] = std::ranges::minmax_element(trials, {}, CountIn);
  return CountIn(*most) > CountIn(*least) * (1 + kNegligible);
}

absl::StatusOr<TrialOutcome> Counter::Count(const std::string& name,
                                            const TrialPlan& plan,
                                            uint64_t seed,
                                            const Listener& listener) {
  const CommandKey key = KeyOf(plan);
  if (!known_.contains(key)) {
    ASSIGN_OR_RETURN(std::optional<TrialOutcome> failure,
                     Inspect(plan, seed, listener));
    if (failure) {
      return AsFailedCount(name, *std::move(failure));
    }
  }
  Known& known = known_.at(key);
  return known.google
             ? CountBenchmarks(*known.google, plan.filter, seed, listener)
             : CountFixedWork(known, name, plan, seed, listener);
}

TrialOutcome Counter::AsFailedCount(const std::string& name,
                                    TrialOutcome failed) const {
  return WithCount(std::move(failed), name, MetricOf(instrument_), {});
}

GoogleCounter* Counter::GoogleCounterOf(const TrialPlan& plan) {
  const auto known = known_.find(KeyOf(plan));
  if (known == known_.end() || !known->second.google) return nullptr;
  return &*known->second.google;
}

absl::StatusOr<std::optional<TrialOutcome>> Counter::Inspect(
    const TrialPlan& plan, uint64_t seed, const Listener& listener) {
  // Results are looked for even with --time-only, and none are required.
  TrialPlan uncounted = {.process = plan.process,
                         .result_files = plan.result_files};
  FixGoogleIterations(1, 1, uncounted.process);
  Tail printed;
  Listener recorder = listener;
  recorder.on_output = [&](Stream stream, absl::string_view text) {
    printed.Append(text);
    if (listener.on_output) listener.on_output(stream, text);
  };
  ASSIGN_OR_RETURN(ReportedTrial trial,
                   RunWithGoogleReport(launcher_, uncounted, seed, recorder));
  TrialOutcome& outcome = trial.outcome;
  const ProcessResult& ending = outcome.ending;
  if (ending.timed_out || ending.signal != 0 || ending.exit_code != 0) {
    return std::optional(std::move(outcome));
  }
  Known known;
  if (trial.benchmarks.empty()) {
    RETURN_IF_ERROR(RefuseOtherHarnesses(
        plan.process, outcome.reported.format(), printed.Text()));
  } else {
    ASSIGN_OR_RETURN(
        known.google,
        GoogleCounter::Start(launcher_, plan, std::move(trial.benchmarks),
                             iterations_));
  }
  known_.try_emplace(KeyOf(plan), std::move(known));
  return std::optional<TrialOutcome>();
}

absl::StatusOr<TrialOutcome> Counter::CountCommand(const std::string& name,
                                                   const TrialPlan& plan,
                                                   uint64_t seed,
                                                   const Listener& listener) {
  ASSIGN_OR_RETURN(CountedProcess counted,
                   CountProcess(instrument_, Callgrind::Scope::kCommand, plan,
                                seed, launcher_, listener));
  return WithCount(std::move(counted.outcome), name, MetricOf(instrument_),
                   counted.count);
}

absl::StatusOr<TrialOutcome> Counter::CountFixedWork(Known& known,
                                                     const std::string& name,
                                                     const TrialPlan& plan,
                                                     uint64_t seed,
                                                     const Listener& listener) {
  if (known.spare) return *std::exchange(known.spare, std::nullopt);
  ASSIGN_OR_RETURN(TrialOutcome usual,
                   CountCommand(name, plan, seed, listener));
  if (known.has_fixed_work || usual.process.status() != v1::STATUS_OK) {
    return usual;
  }
  TrialPlan slow = plan;
  slow.process.hindered = true;
  slow.process.timeout *= kHinderedSlowdown;
  ASSIGN_OR_RETURN(TrialOutcome hindered,
                   CountCommand(name, slow, seed, listener));
  if (hindered.process.status() != v1::STATUS_OK) return hindered;
  const double spread = std::abs(CountIn(hindered) - CountIn(usual)) /
                        std::max(CountIn(usual), 1.0);
  if (spread > kMostCountSpread) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "cannot count this command, as its work is not fixed: it took %.0f "
        "instructions, and %.0f when it was slowed down\nA harness that runs "
        "for a set time does that, and so do polling, spinning threads and "
        "unseeded random numbers. %s",
        CountIn(usual), CountIn(hindered), kCountFixedWork));
  }
  known.has_fixed_work = true;
  known.spare = std::move(hindered);
  return usual;
}

absl::StatusOr<TrialOutcome> Counter::CountBenchmarks(
    GoogleCounter& google, const BenchmarkFilter& filter, uint64_t seed,
    const Listener& listener) {
  TrialOutcome outcome = {.has_process_metrics = false};
  outcome.process.set_status(v1::STATUS_OK);
  outcome.process.set_exit_code(0);
  outcome.process.set_seed(seed);
  outcome.reported.set_format("google-benchmark");
  for (const GoogleBenchmarkRun& benchmark : google.benchmarks()) {
    if (!filter.empty() && !filter.kept.contains(benchmark.name)) continue;
    ASSIGN_OR_RETURN(const BenchmarkCount count,
                     google.Count(benchmark, instrument_, seed, listener));
    AddCount(benchmark.name, count.metric, count.trial, outcome);
    if (benchmark.namesakes > 1) {
      outcome.reported.add_warnings(
          absl::StrCat(benchmark.namesakes, " benchmarks are named ",
                       model::Quote(benchmark.name),
                       ", and share one count, as no filter tells them apart; "
                       "give each its own name"));
    }
    const v1::Trial& trial = count.trial;
    if (trial.status() == v1::STATUS_TIMED_OUT || trial.signal() != 0 ||
        trial.exit_code() != 0) {
      outcome.process = trial;
    }
  }
  return outcome;
}

}  // namespace benchwatch::measure
