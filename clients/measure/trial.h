// One trial of a command: its process, and the results that it reports.
#ifndef CLIENTS_MEASURE_TRIAL_H_
#define CLIENTS_MEASURE_TRIAL_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/run.pb.h"
#include "clients/measure/filter.h"
#include "clients/measure/launcher.h"
#include "clients/measure/process.h"
#include "core/formats/read.h"

namespace benchwatch::measure {

struct TrialPlan {
  Process process;
  // The files that it writes, from its directory; "-" is what it prints. With
  // none, what it prints is read if it is in a known format.
  std::vector<std::string> result_files;
  formats::ReadOptions read;
  // Reads no results at all.
  bool time_only = false;
  // If not empty, the SHA-256 that its standard output must have, in lower-case
  // hexadecimal; or that of `checksum_file`, which it must then write.
  std::string checksum;
  std::string checksum_file;
  // The benchmarks to run, if not all.
  BenchmarkFilter filter;
  // A tool and its arguments, which go in front of the filtered command.
  std::vector<std::string> wrapper;

  // True if it names files, a format or a pattern.
  bool RequiresResults() const;
  // Where `result_files` are, from this program's directory.
  std::vector<std::filesystem::path> ResultPaths() const;
};

// Tells apart the commands that one comparison or bisection runs.
using CommandKey = std::pair<std::string, std::vector<std::string>>;
inline CommandKey KeyOf(const TrialPlan& plan) {
  return {plan.process.directory, plan.process.words};
}

struct TrialOutcome {
  ProcessResult ending;
  // The process's status, seed, exit status, last output and limit; no value.
  v1::Trial process;
  // What it reported, as one run or none, and any warnings.
  v1::Results reported;
  // Why the results that the plan requires are lacking. That fails the trial.
  absl::Status unreadable;
  // Why its output is not the expected one. That fails the trial, and all that
  // it reported.
  absl::Status wrong_output;
  // False if the process's times and memory would mislead, as it was counted or
  // ran only some of its benchmarks.
  bool has_process_metrics = true;
};

// Whether a trial that ran with `filter` failed, or lacks a benchmark that it
// was to run. The filter may be to blame, so such a trial must not count.
bool IsSpoiltByFilter(const BenchmarkFilter& filter, const TrialOutcome& trial);
inline constexpr char kFilterGivenUp[] =
    "the command failed or lacked a benchmark when it was told to run only "
    "some, so it runs all of them again";

// Runs the process once, with `seed` in BENCHWATCH_SEED and without
// BENCHWATCH_TOKEN. A process that fails or times out is an outcome, with what
// it had reported by then. Secrets in the outcome are masked.
absl::StatusOr<TrialOutcome> RunTrial(Launcher& launcher, const TrialPlan& plan,
                                      uint64_t seed, const Listener& listener);

// A seed that leaves room for many more after it below 2^31.
int RandomSeed();

// "exit status 3", "signal 11 (Segmentation fault)", "timed out after 5s", or
// what was wrong with the output of a process that exited well.
std::string DescribeOutcome(const v1::Trial& trial);

}  // namespace benchwatch::measure

#endif  // CLIENTS_MEASURE_TRIAL_H_
