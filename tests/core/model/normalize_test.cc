#include "core/model/normalize.h"

#include "tests/support/matchers.h"

namespace benchwatch::model {
namespace {

using ::benchwatch::test::Diff;
using ::benchwatch::test::FromText;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

// Also checks that normalising again changes nothing.
v1::Run Normalized(const std::string& text,
                   std::vector<std::string>* warnings = nullptr) {
  auto run = FromText<v1::Run>(text);
  const std::vector<std::string> first = NormalizeRun(&run);
  if (warnings != nullptr) *warnings = first;
  v1::Run again = run;
  EXPECT_THAT(NormalizeRun(&again), ElementsAre());
  EXPECT_EQ(Diff(again, run), "");
  return run;
}

TEST(NormalizeTest, ConvertsUnitsAndTakesMedians) {
  const v1::Run run = Normalized(R"(measurements {
    benchmark: "a" unit: "ms"
    trials { samples: [1, 2, 90] } trials { samples: 4 } })");
  EXPECT_EQ(Diff(run, FromText<v1::Run>(R"(measurements {
    benchmark: "a" unit: "s" direction: DIRECTION_LOWER_IS_BETTER
    status: STATUS_OK value: 0.003
    trials { status: STATUS_OK samples: [0.001, 0.002, 0.09] value: 0.002 }
    trials { status: STATUS_OK samples: 0.004 value: 0.004 } })")),
            "");
}

TEST(NormalizeTest, RepeatsBecomeTrialsWithoutInventedSamples) {
  const v1::Run run = Normalized(R"(
    measurements { benchmark: "a" unit: "s" value: 1 }
    measurements { benchmark: "b" unit: "s" value: 0 }
    measurements { benchmark: "a" unit: "ms" value: 3000 }
    measurements { benchmark: "a" unit: "s" value: 8 })");
  ASSERT_EQ(run.measurements_size(), 2);
  EXPECT_EQ(run.measurements(0).value(), 3);
  ASSERT_EQ(run.measurements(0).trials_size(), 3);
  EXPECT_THAT(run.measurements(0).trials(1).samples(), ElementsAre());
  EXPECT_TRUE(run.measurements(1).has_value());
}

TEST(NormalizeTest, FailedTrialKeepsItsNumbersAndCountsForNothing) {
  const v1::Run run = Normalized(R"(
    measurements { benchmark: "a" trials { samples: 5 } }
    measurements { benchmark: "a" status: STATUS_FAILED value: 0.1 }
    measurements { benchmark: "b" trials { status: STATUS_TIMED_OUT samples: 9 } })");
  EXPECT_EQ(run.measurements(0).status(), v1::STATUS_FAILED);
  EXPECT_EQ(run.measurements(0).value(), 5);
  EXPECT_EQ(run.measurements(0).trials(1).value(), 0.1);
  EXPECT_EQ(run.measurements(1).status(), v1::STATUS_TIMED_OUT);
  EXPECT_FALSE(run.measurements(1).has_value());
}

TEST(NormalizeTest, DropsWhatIsNotFiniteWithAWarning) {
  std::vector<std::string> warnings;
  const v1::Run run = Normalized(R"(
    measurements { benchmark: "a" trials { samples: [nan, 2, inf] } }
    measurements { benchmark: "b" unit: "h" value: 1e308 })",
                                 &warnings);
  ASSERT_EQ(run.measurements_size(), 1);
  EXPECT_THAT(run.measurements(0).trials(0).samples(), ElementsAre(2));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("\"a\": dropped 2 numbers"),
                                    HasSubstr("\"b\": dropped 1 number"),
                                    HasSubstr("\"b\": dropped, as it has no")));
}

}  // namespace
}  // namespace benchwatch::model
