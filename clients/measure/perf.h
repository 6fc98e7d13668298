// Samples a command's call stacks with `perf record`.
#ifndef CLIENTS_MEASURE_PERF_H_
#define CLIENTS_MEASURE_PERF_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "benchwatch/v1/profile.pb.h"
#include "clients/measure/launcher.h"
#include "clients/measure/trial.h"

namespace benchwatch::measure {

// Fails, with the remedy, unless perf is installed and may sample.
absl::Status RequirePerf(Launcher& launcher);

struct SampledTrial {
  TrialOutcome outcome;
  // It names no benchmark.
  v1::Profile profile;
};

// `cpu_time` is about what the trial will take, and sets the rate of samples.
// The plan's result files are left as they were. FailedPrecondition if the
// trial fails or gives no samples.
absl::StatusOr<SampledTrial> SampleTrial(Launcher& launcher, TrialPlan plan,
                                         absl::Duration cpu_time, uint64_t seed,
                                         const Listener& listener);

}  // namespace benchwatch::measure

#endif  // CLIENTS_MEASURE_PERF_H_
