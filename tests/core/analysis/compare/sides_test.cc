// Which values a row lists as those that were compared.
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/core/analysis/compare/fixtures.h"

namespace benchwatch::analysis::comparison {
namespace {

using ::testing::ElementsAre;
using ::testing::ElementsAreArray;

std::vector<double> ListedForBase(const model::Runs& base,
                                  const model::Runs& head) {
  const v1::Side side = RowOf(Judge(base, head, {.with_values = true})).base();
  return {side.values().begin(), side.values().end()};
}

TEST(ComparedValues, StartAtTheLastStepHoweverYoung) {
  for (const int since : {2, 3, 4, 12}) {
    const std::vector<double> level = Around(1, since);
    EXPECT_THAT(
        ListedForBase(HistoryOf(Then(Around(2, 30), level)), RepeatsOf({1.3})),
        ElementsAreArray(level));
  }
}

TEST(ComparedValues, KeepTheLevelBeforeASingleOddRun) {
  const std::vector<double> level = Then(Around(1, 20), {3});
  EXPECT_THAT(
      ListedForBase(HistoryOf(Then(Around(2, 20), level)), RepeatsOf({1})),
      ElementsAreArray(level));
}

TEST(ComparedValues, AreThoseOfTheHeadsCpuModel) {
  std::vector<double> values = Around(1, 20);
  std::vector<double> slow;
  for (int i = 0; i < 20; i += 2) slow.push_back(values[i] *= 1.25);
  model::Runs base = HistoryOf(values);
  for (int i = 0; i < 20; ++i) {
    base[i].mutable_hardware()->set_cpu_model(i % 2 == 0 ? "slow" : "fast");
  }
  EXPECT_THAT(ListedForBase(base, With("hardware { cpu_model: 'slow' }",
                                       RepeatsOf({1.25}))),
              ElementsAreArray(slow));
}

TEST(ComparedValues, AreTheBaseCommitsWhereItAloneCounts) {
  EXPECT_THAT(ListedForBase(HistoryOf({900, 900, 900, 1000}, "unit: 'B'"),
                            RepeatsOf({1100}, "unit: 'B'")),
              ElementsAre(1000));
  EXPECT_THAT(ListedForBase(HistoryOf({2, 2, 1}),
                            TrialsFile({}, "status: STATUS_FAILED")),
              ElementsAre(1));
}

}  // namespace

}  // namespace benchwatch::analysis::comparison
