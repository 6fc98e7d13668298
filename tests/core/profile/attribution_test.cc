#include "core/profile/attribution.h"

#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/report/attribution.h"
#include "gmock/gmock.h"
#include "tests/support/profiles.h"

namespace benchwatch::profile {
namespace {

using test::Stacks;

constexpr char kNobody[] = "No function stands out in the profiles.";

class AttributionTest : public testing::Test {
 protected:
  AttributionTest() {
    row_.set_benchmark("BM_Parse/64");
    row_.set_unit("s");
    row_.mutable_base()->set_value(0.1);
    row_.mutable_head()->set_value(0.112);
  }

  static Stacks Times(double factor, Stacks stacks) {
    for (auto& [stack, cost] : stacks) cost *= factor;
    return stacks;
  }

  // The usual stacks, with these costs added.
  Stacks With(const Stacks& added) const {
    Stacks stacks = usual_;
    for (const auto& [stack, cost] : added) stacks[stack] += cost;
    return stacks;
  }

  static v1::Profile Counted(const Stacks& stacks, double operations) {
    v1::Profile profile = test::ProfileOf(stacks);
    profile.set_unit("instructions");
    profile.set_period(0);
    profile.set_operations(operations);
    return profile;
  }

  std::string Explain(const v1::Profile& base, const v1::Profile& head) const {
    const auto attribution = Attribute(row_, {&base}, {&head}, options_);
    if (!attribution) return "none";
    return absl::StrJoin(report::DescribeAttribution(*attribution), " ",
                         [](std::string* all, const report::Text& sentence) {
                           *all += sentence.Render(/*color=*/false);
                         });
  }

  std::string Explain(const Stacks& head) const {
    return Explain(test::ProfileOf(usual_), test::ProfileOf(head));
  }

  Stacks usual_ = {{"main;Parse;Copy", 10'000},
                   {"main;Print;Copy", 10'000},
                   {"main;Parse", 20'000},
                   {"main;Hash", 60'000}};
  v1::Row row_;
  AttributionOptions options_{.only_benchmark = true};
};

TEST_F(AttributionTest, NamesTheFunctionThatGrewAndNotTheLargest) {
  const Stacks head = With({{"main;Parse;Copy", 10'080}, {"main;New", 1920}});
  const std::string expected =
      "84% of the added 12.00 ms is in Copy, called from Parse. "
      "16% is in New, called from main.";
  EXPECT_EQ(Explain(head), expected);
  // A slower machine, and a harness that chose fewer iterations.
  EXPECT_EQ(Explain(Times(1.6, head)), expected);
  EXPECT_EQ(Explain(Times(0.5, head)), expected);
}

TEST_F(AttributionTest, BlamesNobodyForAUniformSlowdown) {
  EXPECT_EQ(Explain(Times(1.12, usual_)), kNobody);
  EXPECT_EQ(Explain(usual_), kNobody);
  usual_ = {{"main", 100'000}};
  EXPECT_EQ(Explain(Times(1.12, usual_)), kNobody);
}

TEST_F(AttributionTest, BlamesNobodyForSamplingNoise) {
  std::mt19937 random(1);
  const auto sample = [&](double scale) {
    Stacks stacks;
    for (int i = 1; i <= 30; ++i) {
      stacks[absl::StrCat("main;f", i)] =
          std::poisson_distribution<int>(scale / i)(random);
    }
    return test::ProfileOf(stacks);
  };
  int blamed = 0;
  for (int round = 0; round < 300; ++round) {
    const double scale = 10 << (round % 8);
    blamed += Explain(sample(scale), sample(1.3 * scale)) == kNobody ? 0 : 1;
  }
  EXPECT_LE(blamed, 3);
}

TEST_F(AttributionTest, DoesNotChargeAFunctionForWaiting) {
  row_.mutable_head()->set_value(0.15);
  EXPECT_THAT(Explain(With({{"main;Parse;Copy", 10'000}})),
              testing::StartsWith("20% of the added 50.00 ms is in Copy"));
}

TEST_F(AttributionTest, DoesNotBlameTheOthersWhenOneGotFaster) {
  EXPECT_EQ(Explain(With({{"main;Hash", -30'000}, {"main;Parse", 42'000}})),
            "42.00 ms more went to Parse, called from main, against 12.00 ms "
            "added in all.");
}

TEST_F(AttributionTest, FollowsInliningAndRenaming) {
  const std::string expected =
      "All of the added 12.00 ms is in Copy, called from Parse.";
  const Stacks slower = {{"main;Parse;Copy", 12'000}};
  for (const char* now : {"main;Digest", "main", "main;Hash;Round"}) {
    Stacks head = With(slower);
    head.erase("main;Hash");
    head[now] = 60'000;
    EXPECT_EQ(Explain(head), expected) << now;
  }
}

TEST_F(AttributionTest, SkipsTheLibraryOnTheWayToTheCaller) {
  EXPECT_THAT(Explain(With({{"main;Parse;std::copy;memmove", 12'000}})),
              testing::EndsWith("memmove, called from Parse."));
  EXPECT_EQ(Explain(With({{"main;[unknown]", 12'000}})), kNobody);
}

TEST_F(AttributionTest, ComparesCountsOfKnownWorkAsTheyAre) {
  row_.set_metric("instructions");
  row_.set_unit("count");
  row_.mutable_base()->set_value(1000);
  row_.mutable_head()->set_value(1010);
  EXPECT_EQ(Explain(Counted({{"f", 10'000}}, 10), Counted({{"f", 20'200}}, 20)),
            "All of the added 10 instructions is in f.");
  // The totals show that these are of the work that was measured.
  EXPECT_EQ(Explain(Counted({{"f", 1000}}, 0), Counted({{"f", 1010}}, 0)),
            "All of the added 10 instructions is in f.");
  // These are not, but no other function could have added the instructions.
  EXPECT_EQ(Explain(Counted({{"f", 7000}}, 0), Counted({{"f", 3500}}, 0)),
            "All of the added 10.00 instructions is in f.");
  EXPECT_EQ(Explain(Counted(usual_, 0), Counted(Times(2, usual_), 0)), kNobody);
}

TEST_F(AttributionTest, AFewInstructionsDoNotExplainMuchTime) {
  EXPECT_EQ(Explain(Counted(usual_, 1), Counted(With({{"main;Hash", 50}}), 1)),
            kNobody);
}

TEST_F(AttributionTest, ExplainsRatesAndNotMemory) {
  const Stacks head = With({{"main;Parse;Copy", 25'000}});
  row_.set_unit("1/s");
  row_.set_direction(v1::DIRECTION_HIGHER_IS_BETTER);
  row_.mutable_base()->set_value(10);
  row_.mutable_head()->set_value(8);
  EXPECT_THAT(Explain(head), testing::StartsWith("All of the added 25.00 ms"));
  row_.set_unit("B");
  row_.set_direction(v1::DIRECTION_LOWER_IS_BETTER);
  row_.mutable_head()->set_value(12);
  EXPECT_EQ(Explain(head), "none");
}

TEST_F(AttributionTest, FindsTheBenchmarkInTheProfileOfAWholeRun) {
  options_.only_benchmark = false;
  EXPECT_EQ(Explain(With({{"main;Parse;Copy", 12'000}})),
            "Over the whole run, 12,000 samples more went to Copy, called from "
            "Parse.");
  usual_ = {{"BM_Parse;Copy", 2000}, {"BM_Parse", 8000}, {"BM_Hash", 10'000}};
  EXPECT_EQ(Explain(With({{"BM_Parse;Copy", 1200}, {"BM_Hash", 9000}})),
            "All of the added 12.00 ms is in Copy, called from BM_Parse.");
}

TEST_F(AttributionTest, UsesNoOtherBenchmarksProfile) {
  v1::Profile profile = test::ProfileOf(usual_);
  profile.set_benchmark("BM_Other");
  EXPECT_EQ(Explain(profile, profile), "none");
}

TEST_F(AttributionTest, ScalesTheFlameGraphToTheRow) {
  const v1::Profile base = test::ProfileOf(usual_);
  const v1::Profile head =
      test::ProfileOf(Times(2, With({{"main;Parse;Copy", 12'000}})));
  options_.with_frames = true;
  const v1::Attribution found = *Attribute(row_, {&base}, {&head}, options_);
  ASSERT_EQ(found.frames_size(), 6);
  EXPECT_NEAR(found.frames(0).base(), 0.1, 1e-9);
  EXPECT_NEAR(found.frames(0).head(), 0.112, 1e-9);
  EXPECT_EQ(found.frames(1).name(), "Hash");
  EXPECT_NEAR(found.frames(1).head(), found.frames(1).base(), 1e-9);
}

}  // namespace
}  // namespace benchwatch::profile
