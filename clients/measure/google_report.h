// Asks Google Benchmark programs what they ran, even from inside a script.
#ifndef CLIENTS_MEASURE_GOOGLE_REPORT_H_
#define CLIENTS_MEASURE_GOOGLE_REPORT_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/run.pb.h"
#include "clients/measure/launcher.h"
#include "clients/measure/trial.h"

namespace benchwatch::measure {

// What a report says of the benchmark of one name.
struct GoogleBenchmarkRun {
  std::string name;
  v1::Status status = v1::STATUS_OK;
  // Why it failed or was skipped.
  std::string message;
  int threads = 1;
  // Over all threads, in the last repetition and in all of them. 0 if the
  // report has only aggregates.
  int64_t last_iterations = 0;
  int64_t all_iterations = 0;
  // How many benchmarks have this name. The other fields describe the last.
  int namesakes = 0;
};

struct ReportedTrial {
  TrialOutcome outcome;
  // Empty if the command ran no Google Benchmark program.
  std::vector<GoogleBenchmarkRun> benchmarks;
};

// RunTrial, with BENCHMARK_OUT set. That is a pipe, since each program of a
// script would overwrite a file.
absl::StatusOr<ReportedTrial> RunWithGoogleReport(Launcher& launcher,
                                                  TrialPlan plan, uint64_t seed,
                                                  const Listener& listener);

// Makes every benchmark that can be told so run `iterations` times in each of
// its `repetitions`. More than one iteration needs version 1.8.
void FixGoogleIterations(int64_t iterations, int repetitions, Process& process);

}  // namespace benchwatch::measure

#endif  // CLIENTS_MEASURE_GOOGLE_REPORT_H_
