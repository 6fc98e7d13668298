#include "services/ingestion/incoming_run.h"

#include <array>
#include <random>

#include "core/model/normal_names.h"
#include "tests/support/matchers.h"

namespace benchwatch::ingestion {
namespace {

// Few names, so that many runs have one twice, or in two normal forms.
v1::Run RandomRun(std::mt19937& random) {
  const std::array<const char*, 8> names = {"a", "b", "c",      "d",
                                            "e", "f", "\u00e9", "e\u0301"};
  v1::Run run;
  run.set_environment("e");
  run.set_commit("c");
  run.mutable_start_time()->set_seconds(1);
  run.add_measurements()->set_benchmark("kept");
  run.mutable_measurements(0)->set_value(1);
  for (size_t count = random() % 4; count > 0; --count) {
    v1::Measurement& measurement = *run.add_measurements();
    measurement.set_benchmark(names[random() % names.size()]);
    measurement.set_unit(random() % 2 == 0 ? "ms" : "s");
    if (random() % 3 == 0)
      measurement.set_value(static_cast<double>(random() % 100));
    for (size_t trials = random() % 3; trials > 0; --trials) {
      v1::Trial& trial = *measurement.add_trials();
      trial.set_status(static_cast<v1::Status>(random() % 5));
      if (random() % 4 > 0)
        trial.add_samples(static_cast<double>(random() % 100));
      if (random() % 9 == 0) trial.add_samples(std::nan(""));
    }
  }
  return run;
}

TEST(IncomingRunTest, GivesWhatNormalisingTheWholeRunGives) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    v1::Run run = RandomRun(random);
    v1::Receipt receipt;
    ASSERT_OK_AND_ASSIGN(const storage::NewRun stored,
                         IncomingRun(run).Finish(receipt));
    model::NormalizeNames(&run);
    EXPECT_EQ(model::NormalizeRun(&run).size(), receipt.warnings_size());
    EXPECT_EQ(receipt.measurement_count(), run.measurements_size());
    ASSERT_EQ(test::Diff(stored.Decode(), run), "");
  }
}

}  // namespace

}  // namespace benchwatch::ingestion
