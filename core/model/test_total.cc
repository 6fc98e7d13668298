#include "core/model/test_total.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::model {
namespace {

// Each test's times. Go's TestA includes the time of TestA/b, which is left
// out.
std::vector<std::vector<double>> TimesOfTests(const v1::Run& run) {
  absl::flat_hash_set<std::pair<absl::string_view, absl::string_view>> names;
  for (const v1::Measurement& test : run.measurements()) {
    names.emplace(test.suite(), test.benchmark());
  }
  std::vector<std::vector<double>> tests;
  for (const v1::Measurement& test : run.measurements()) {
    const absl::string_view name = test.benchmark();
    const absl::string_view parent = name.substr(0, name.find('/'));
    if (test.benchmark().starts_with("Test") && parent != name &&
        names.contains({test.suite(), parent})) {
      continue;
    }
    std::vector<double> times;
    for (const v1::Trial& trial : test.trials()) {
      if (trial.has_value()) times.push_back(trial.value());
    }
    if (!times.empty()) tests.push_back(std::move(times));
  }
  return tests;
}

}  // namespace

void AddTestTotal(v1::Run& run) {
  const std::vector<std::vector<double>> tests = TimesOfTests(run);
  if (tests.empty()) return;
  std::vector<double> sums(tests.front().size());
  for (const std::vector<double>& times : tests) {
    sums.resize(std::min(sums.size(), times.size()));
    for (size_t i = 0; i < sums.size(); ++i) sums[i] += times[i];
  }
  v1::Measurement& total = *run.add_measurements();
  total.set_benchmark(kTestTotalName);
  total.set_metric(kTestTotalMetric);
  total.set_unit("s");
  total.set_direction(v1::DIRECTION_LOWER_IS_BETTER);
  total.set_status(v1::STATUS_OK);
  for (const double sum : sums) {
    v1::Trial& trial = *total.add_trials();
    trial.set_status(v1::STATUS_OK);
    trial.add_samples(sum);
    trial.set_value(sum);
  }
  total.set_value(stats::Median(sums));
}

}  // namespace benchwatch::model
