// Records profiles in further trials, which are not measured. Each benchmark of
// a harness runs alone, so that its profile holds no other.
#ifndef CLIENTS_MEASURE_PROFILER_H_
#define CLIENTS_MEASURE_PROFILER_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "benchwatch/v1/profile.pb.h"
#include "clients/measure/filter.h"
#include "clients/measure/google_counter.h"
#include "clients/measure/launcher.h"
#include "clients/measure/trial.h"

namespace benchwatch::measure {

struct ProfileTask {
  // The benchmark that the whole command is, if it reports none.
  std::string name;
  TrialPlan plan;
  // Which of a harness's benchmarks to profile. Empty means all.
  BenchmarkNames wanted;
  uint64_t seed = 0;
  Listener listener;
};

// A profile that cannot be recorded is a warning, and spoils no measurement.
// The functions below fail only if they are interrupted.
struct Recording {
  std::vector<v1::Profile> profiles;
  std::vector<std::string> warnings;
};

// With perf. `reported` and `cpu_time` are those of a timed trial. A harness
// that ignores its filter gets one profile, which names no benchmark.
absl::StatusOr<Recording> RecordSamples(const ProfileTask& task,
                                        const BenchmarkList& reported,
                                        absl::Duration cpu_time,
                                        Launcher& launcher);

// With callgrind. `google` is null for a command that does fixed work.
absl::StatusOr<Recording> RecordCounts(const ProfileTask& task,
                                       GoogleCounter* google,
                                       Launcher& launcher);

}  // namespace benchwatch::measure

#endif  // CLIENTS_MEASURE_PROFILER_H_
