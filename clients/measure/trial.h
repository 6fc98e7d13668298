// One trial of a command: its process, and the results that it reports.
#ifndef CLIENTS_MEASURE_TRIAL_H_
#define CLIENTS_MEASURE_TRIAL_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/run.pb.h"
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

  // True if it names files, a format or a pattern.
  bool RequiresResults() const;
};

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
};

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
