#include "core/survey/budget.h"

#include "tests/support/matchers.h"

namespace benchwatch::survey {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(ScheduleTest, EachWorkerTakesTheLongestItemThatIsLeft) {
  EXPECT_EQ(ScheduleLength({2, 3, 2, 3, 2}, 1), 12);
  // 3 + 2 + 2 beside 3 + 2, although 3 + 3 beside 2 + 2 + 2 would be shorter.
  EXPECT_EQ(ScheduleLength({2, 3, 2, 3, 2}, 2), 7);
  EXPECT_EQ(ScheduleLength({2, 3, 2, 3, 2}, 9), 3);
  EXPECT_EQ(ScheduleLength({}, 2), 0);
}

TEST(BudgetTest, MovesTheLargestUntilTheRestFit) {
  const Moves moves = PlanMoves({{10}, {40}, {20}, {30}}, /*fixed=*/5,
                                /*budget=*/40, /*jobs=*/1);
  EXPECT_THAT(moves.bundles, ElementsAre(1, 3));
  EXPECT_EQ(test::Diff(moves.plan, test::FromText<v1::BudgetPlan>(
                                       "budget: 40 jobs: 1 before: 105 after: "
                                       "35 move_count: 2 fits: true")),
            "");
}

TEST(BudgetTest, AnExactFitFitsDespiteRounding) {
  // As doubles, 0.1 + 0.2 is more than 0.3.
  EXPECT_THAT(PlanMoves({{0.1}, {0.2}}, 0, 0.3, 1).bundles, IsEmpty());
}

TEST(BudgetTest, NothingMovesIfTheFixedTimeAloneIsTooLong) {
  const Moves moves = PlanMoves({{1}, {2}}, /*fixed=*/11, /*budget=*/10, 1);
  EXPECT_THAT(moves.bundles, IsEmpty());
  EXPECT_FALSE(moves.plan.fits());
  EXPECT_EQ(moves.plan.after(), 14);
}

TEST(BudgetTest, AnItemThatCanNeverFitMovesBeforeALargerBundle) {
  const Moves moves =
      PlanMoves({{5, 5, 5, 5}, {11}}, 0, /*budget=*/10, /*jobs=*/2);
  EXPECT_THAT(moves.bundles, ElementsAre(1));
  EXPECT_EQ(moves.plan.after(), 10);
  EXPECT_TRUE(moves.plan.estimate());
}

}  // namespace
}  // namespace benchwatch::survey
