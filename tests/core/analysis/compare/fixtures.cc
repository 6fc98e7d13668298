#include "tests/core/analysis/compare/fixtures.h"

#include <random>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/model/normalize.h"
#include "core/query/compare_files.h"
#include "gtest/gtest.h"
#include "tests/support/matchers.h"

namespace benchwatch::analysis::comparison {

std::vector<double> Around(double level, int count, double noise, int seed) {
  // Unlike the distributions, the engine is the same in every library.
  std::mt19937 random(seed);
  const auto unit = [&] { return static_cast<double>(random()) / 0x1p32; };
  std::vector<double> values(count);
  for (double& value : values) {
    const double first = unit();
    value = level * (1 + noise * (first + unit() - 1));
  }
  return values;
}

std::vector<double> Then(std::vector<double> first,
                         const std::vector<double>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

v1::Measurement& Measure(v1::Run& run, const std::vector<double>& trials,
                         const std::string& fields) {
  v1::Run single;
  v1::Measurement& measurement = *single.add_measurements();
  measurement.set_benchmark("b");
  measurement.set_unit("s");
  measurement.MergeFrom(test::FromText<v1::Measurement>(fields));
  for (const double value : trials) measurement.add_trials()->set_value(value);
  model::NormalizeRun(&single);
  return *run.add_measurements() = std::move(measurement);
}

void AddToRepeats(model::Runs& runs, const std::vector<double>& values,
                  const std::string& fields) {
  v1::Run pattern;
  Measure(pattern, {0}, fields);
  for (int i = 0; i < std::ssize(values); ++i) {
    v1::Run& run = i < runs.size() ? runs[i] : *runs.Add();
    v1::Measurement& added = *run.add_measurements() = pattern.measurements(0);
    added.set_value(values[i]);
    added.mutable_trials(0)->set_value(values[i]);
  }
}

void AddToHistory(model::Runs& runs, const std::vector<double>& values,
                  const std::string& fields) {
  for (int i = runs.size(); i < std::ssize(values); ++i) {
    v1::Run& run = *runs.Add();
    run.set_commit(absl::StrCat("c", i));
    v1::Commit& commit = *run.add_ancestry();
    commit.set_revision(run.commit());
    if (i > 0) commit.add_parents(absl::StrCat("c", i - 1));
  }
  AddToRepeats(runs, values, fields);
}

model::Runs HistoryOf(const std::vector<double>& values,
                      const std::string& fields) {
  model::Runs runs;
  AddToHistory(runs, values, fields);
  return runs;
}

model::Runs RepeatsOf(const std::vector<double>& values,
                      const std::string& fields) {
  model::Runs runs;
  AddToRepeats(runs, values, fields);
  return runs;
}

model::Runs TrialsFile(const std::vector<double>& trials,
                       const std::string& fields) {
  model::Runs runs;
  Measure(*runs.Add(), trials, fields);
  return runs;
}

model::Runs SuiteOf(const SuiteShape& shape) {
  model::Runs runs;
  for (int i = 0; i < shape.series; ++i) {
    const double level = (i + 1) * (i < shape.slowed ? shape.factor : 1);
    const int seed = 1000 * shape.seed + 2 * i + (shape.repeats ? 1 : 0);
    (shape.repeats ? AddToRepeats : AddToHistory)(
        runs, Around(level, shape.runs, 0.04, seed),
        absl::StrCat("benchmark: 's", i, "'"));
  }
  return runs;
}

model::Runs With(const std::string& fields, model::Runs runs) {
  const auto more = test::FromText<v1::Run>(fields);
  for (v1::Run& run : runs) run.MergeFrom(more);
  return runs;
}

model::Runs Joined(model::Runs first, const model::Runs& second) {
  first.MergeFrom(second);
  return first;
}

v1::Comparison Judge(const model::Runs& base, const model::Runs& head,
                     const CompareOptions& options) {
  return query::CompareFiles(base, head, options).value();
}

v1::Row JudgeRow(const std::vector<double>& history,
                 const std::vector<double>& head, const std::string& fields) {
  return RowOf(Judge(HistoryOf(history, fields), RepeatsOf(head, fields)));
}

v1::Row RowOf(const v1::Comparison& report, absl::string_view benchmark) {
  for (const v1::Row& row : report.rows()) {
    if (row.benchmark() == benchmark) return row;
  }
  ADD_FAILURE() << "no row " << benchmark << " in " << report.DebugString();
  return {};
}

}  // namespace benchwatch::analysis::comparison
