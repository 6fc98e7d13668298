// The trials of one command as a run's measurements.
#ifndef CLIENTS_MEASURE_COMBINE_H_
#define CLIENTS_MEASURE_COMBINE_H_

#include <string>
#include <vector>

#include "benchwatch/v1/run.pb.h"
#include "clients/measure/trial.h"

namespace benchwatch::measure {

// The metrics of the process itself, beside model::kWallTime.
inline constexpr char kCpuTime[] = "cpu_time";
inline constexpr char kPeakMemory[] = "peak_memory";

// The format of results in which the command reported nothing itself.
inline constexpr char kTimedFormat[] = "command";

// One normalised run: the three metrics of the benchmark `name`, then all that
// was reported. Wall time gates if nothing was reported, or to show a failure:
// a harness that runs for a fixed time takes no longer when its code is slower.
// The three are left out unless every trial `has_process_metrics`.
v1::Results CombineTrials(const std::string& name,
                          std::vector<TrialOutcome> trials);

}  // namespace benchwatch::measure

#endif  // CLIENTS_MEASURE_COMBINE_H_
