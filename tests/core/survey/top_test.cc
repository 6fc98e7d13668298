#include "core/survey/top.h"

#include <string>
#include <utility>
#include <vector>

#include "tests/core/survey/runs.h"
#include "tests/support/matchers.h"

namespace benchwatch::survey {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;

std::vector<std::pair<std::string, double>> RankedValues(
    const v1::Ranking& ranking) {
  std::vector<std::pair<std::string, double>> values;
  for (const v1::RankedItem& item : ranking.items())
    values.emplace_back(item.name(), item.value());
  return values;
}

v1::Run RunOfTimes(const std::vector<std::pair<std::string, double>>& times) {
  v1::Run run;
  for (const auto& [name, seconds] : times) AddTime(run, name, {seconds});
  return run;
}

TEST(TopTest, RanksByTheMedianOverRerunsWithSharesOfTheTotal) {
  v1::Run rerun;
  AddTime(rerun, "b", {6, 50});
  ASSERT_OK_AND_ASSIGN(
      const v1::Ranking ranking,
      Rank(Normalized({RunOfTimes({{"a", 1}, {"b", 5}, {"c", 3}}), rerun}), {},
           {}));
  ASSERT_THAT(RankedValues(ranking),
              ElementsAre(Pair("b", 6), Pair("c", 3), Pair("a", 1)));
  EXPECT_EQ(ranking.total(), 10);
  EXPECT_DOUBLE_EQ(ranking.items(1).share(), 0.3);
  EXPECT_EQ(ranking.items(1).cumulative(), 9);
}

TEST(TopTest, ACommandsWallTimeIsTheTotalAndNoItem) {
  v1::Run run = RunOfTimes({{"a", 2}, {"b", 4}});
  AddTime(run, "make test", {8}).set_metric("wall_time");
  ASSERT_OK_AND_ASSIGN(const v1::Ranking ranking,
                       Rank(Normalized({run}), {}, {}));
  ASSERT_THAT(RankedValues(ranking), ElementsAre(Pair("b", 4), Pair("a", 2)));
  EXPECT_EQ(ranking.total(), 8);
  EXPECT_EQ(ranking.unitemized(), 2);
  EXPECT_EQ(ranking.items(0).share(), 0.5);
}

TEST(TopTest, GosSubtestsAreNotCountedTwice) {
  const v1::Run run =
      RunOfTimes({{"TestA", 10}, {"TestA/x", 7}, {"TestA/x/y", 5}});
  ASSERT_OK_AND_ASSIGN(const v1::Ranking ranking,
                       Rank(Normalized({run}), {}, {}));
  EXPECT_THAT(
      RankedValues(ranking),
      ElementsAre(Pair("TestA/x/y", 5), Pair("TestA", 3), Pair("TestA/x", 2)));
  EXPECT_EQ(ranking.total(), 10);
}

TEST(TopTest, ATimeOutCountsAsAtLeastItsLimit) {
  v1::Run run = RunOfTimes({{"a", 5}});
  AddTimeOut(AddTime(run, "hangs", {}), 60);
  ASSERT_OK_AND_ASSIGN(const v1::Ranking ranking,
                       Rank(Normalized({run}), {}, {}));
  ASSERT_THAT(RankedValues(ranking),
              ElementsAre(Pair("hangs", 60), Pair("a", 5)));
  EXPECT_TRUE(ranking.items(0).at_least());
  EXPECT_FALSE(ranking.items(1).at_least());
  EXPECT_TRUE(ranking.at_least());
}

TEST(TopTest, GroupsByPatternFirstAndThenByFolderBelowTheSharedOne) {
  const v1::Run run = RunOfTimes(
      {{"t/db/a", 1}, {"t/db/pool/b", 2}, {"t/ui/c", 4}, {"t/ui/slow", 8}});
  ASSERT_OK_AND_ASSIGN(
      const v1::Ranking ranking,
      Rank(Normalized({run}), {},
           {.groups = {"slow"}, .grouping = Grouping::kFolder, .depth = 1}));
  EXPECT_THAT(RankedValues(ranking),
              ElementsAre(Pair("slow", 8), Pair("t/ui/", 4), Pair("t/db/", 3)));
}

TEST(TopTest, GrowthCountsWhatIsNewAndWhatIsGone) {
  ASSERT_OK_AND_ASSIGN(
      const v1::Ranking ranking,
      Rank(Normalized({RunOfTimes({{"kept", 21}, {"new", 4}})}),
           Normalized({RunOfTimes({{"kept", 20}, {"gone", 2}})}),
           {.by_growth = true}));
  std::vector<std::pair<std::string, double>> growth;
  for (const v1::RankedItem& item : ranking.items())
    growth.emplace_back(item.name(), item.growth());
  EXPECT_THAT(growth,
              ElementsAre(Pair("new", 4), Pair("kept", 1), Pair("gone", -2)));
  EXPECT_EQ(ranking.earlier_total(), 22);
}

TEST(TopTest, ABudgetAllowsForTheTimeOutsideTheItems) {
  v1::Run run = RunOfTimes({{"a", 1}, {"b", 3}, {"c", 6}});
  AddTime(run, "make test", {12}).set_metric("wall_time");
  ASSERT_OK_AND_ASSIGN(const v1::Ranking ranking,
                       Rank(Normalized({run}), {}, {.budget = 5}));
  // Without "c", 4 s of items and 2 s around them remain.
  EXPECT_EQ(ranking.plan().move_count(), 2);
  EXPECT_EQ(ranking.plan().after(), 3);
  EXPECT_TRUE(ranking.items(1).move_out());
  EXPECT_FALSE(ranking.items(2).move_out());
}

TEST(TopTest, RatesHaveNoTotalAndTheSlowestComesFirst) {
  v1::Run run = RunOfTimes({{"fast", 900}, {"slow", 30}});
  for (v1::Measurement& rate : *run.mutable_measurements()) {
    rate.set_metric("throughput");
    rate.set_unit("1/s");
  }
  ASSERT_OK_AND_ASSIGN(const v1::Ranking ranking,
                       Rank(Normalized({run}), {}, {}));
  EXPECT_THAT(RankedValues(ranking),
              ElementsAre(Pair("slow", 30), Pair("fast", 900)));
  EXPECT_FALSE(ranking.has_total());
  EXPECT_THAT(ranking.notes(), ElementsAre(HasSubstr("rates do not add up")));
}

TEST(TopTest, RefusesToMixEnvironments) {
  std::vector<v1::Run> runs(2, RunOfTimes({{"a", 1}}));
  runs[0].set_environment("arm");
  runs[1].set_environment("x86");
  EXPECT_THAT(
      Rank(Normalized(runs), {}, {}).status(),
      test::IsError(absl::StatusCode::kInvalidArgument, "--environment"));
}

}  // namespace
}  // namespace benchwatch::survey
