// Runs for the tests of comparisons.
#ifndef TESTS_CORE_ANALYSIS_COMPARE_FIXTURES_H_
#define TESTS_CORE_ANALYSIS_COMPARE_FIXTURES_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "benchwatch/v1/comparison.pb.h"
#include "core/analysis/compare/compare.h"
#include "core/model/history.h"

namespace benchwatch::analysis::comparison {

// `count` values within `noise` of `level`. The same for the same `seed`.
std::vector<double> Around(double level, int count, double noise = 0.01,
                           int seed = 1);

std::vector<double> Then(std::vector<double> first,
                         const std::vector<double>& second);

// Adds a normalised measurement with a trial for each value. `fields` are in
// protobuf's text form, and replace the benchmark "b" and the unit "s".
v1::Measurement& Measure(v1::Run& run, const std::vector<double>& trials,
                         const std::string& fields = "");

// Adds a series to the runs, one value to each, and the runs that are lacking.
// The runs of a history measure the commits c0, c1 and so on.
void AddToHistory(model::Runs& runs, const std::vector<double>& values,
                  const std::string& fields = "");
void AddToRepeats(model::Runs& runs, const std::vector<double>& values,
                  const std::string& fields = "");

model::Runs HistoryOf(const std::vector<double>& values,
                      const std::string& fields = "");
model::Runs RepeatsOf(const std::vector<double>& values,
                      const std::string& fields = "");
// One run.
model::Runs TrialsFile(const std::vector<double>& trials,
                       const std::string& fields = "");

// A history, or with `repeats` reruns, of the noisy benchmarks s0, s1 and so
// on. The first `slowed` take `factor` times as long.
struct SuiteShape {
  int runs = 30;
  bool repeats = false;
  int series = 12;
  int slowed = 0;
  double factor = 1;
  int seed = 1;
};
model::Runs SuiteOf(const SuiteShape& shape);

// Merges `fields`, in protobuf's text form, into each run.
model::Runs With(const std::string& fields, model::Runs runs);
model::Runs Joined(model::Runs first, const model::Runs& second);

// What `compare BASE HEAD` gives.
v1::Comparison Judge(const model::Runs& base, const model::Runs& head,
                     const CompareOptions& options = {});

// The row of one series that has a history and a head of single values.
v1::Row JudgeRow(const std::vector<double>& history,
                 const std::vector<double>& head,
                 const std::string& fields = "");

// Fails the test if there is none.
v1::Row RowOf(const v1::Comparison& report, absl::string_view benchmark = "b");

}  // namespace benchwatch::analysis::comparison

#endif  // TESTS_CORE_ANALYSIS_COMPARE_FIXTURES_H_
