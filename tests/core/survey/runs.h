// Small runs for the tests of rankings and matrices.
#ifndef TESTS_CORE_SURVEY_RUNS_H_
#define TESTS_CORE_SURVEY_RUNS_H_

#include <string>
#include <vector>

#include "benchwatch/v1/run.pb.h"
#include "core/model/history.h"
#include "core/model/normalize.h"

namespace benchwatch::survey {

// Adds a time in seconds, with one trial for each value.
inline v1::Measurement& AddTime(v1::Run& run, const std::string& benchmark,
                                const std::vector<double>& trials) {
  v1::Measurement& measurement = *run.add_measurements();
  measurement.set_benchmark(benchmark);
  measurement.set_metric("time");
  measurement.set_unit("s");
  for (const double value : trials) measurement.add_trials()->set_value(value);
  return measurement;
}

inline void AddTimeOut(v1::Measurement& measurement, int limit_seconds) {
  v1::Trial& trial = *measurement.add_trials();
  trial.set_status(v1::STATUS_TIMED_OUT);
  trial.mutable_limit()->set_seconds(limit_seconds);
}

inline model::Runs Normalized(const std::vector<v1::Run>& runs) {
  model::Runs all(runs.begin(), runs.end());
  for (v1::Run& run : all) model::NormalizeRun(&run);
  return all;
}

}  // namespace benchwatch::survey

#endif  // TESTS_CORE_SURVEY_RUNS_H_
