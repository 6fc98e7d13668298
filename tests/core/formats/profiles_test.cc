// What the samples of profilers' formats do not show.
#include "tests/support/profiles.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/formats/results_joiner.h"
#include "tests/core/formats/reading.h"
#include "tests/support/matchers.h"

namespace benchwatch::formats {
namespace {

using test::Stacks;

v1::Profile ProfileIn(const std::string& bytes) {
  const absl::StatusOr<v1::Results> results =
      ReadBytes(bytes, {.takes_profiles = true});
  EXPECT_OK(results.status());
  return results.ok() ? results->runs(0).profiles().at(0) : v1::Profile();
}

TEST(ProfilesTest, AreRefusedWhereResultsAreExpected) {
  EXPECT_THAT(Values("main;f 3\n"),
              testing::HasSubstr("a profile holds no results"));
}

TEST(ProfilesTest, AreNotSeenInOtherFiles) {
  for (const char* text :
       {"benchmark;value;unit\na;1;s\n", "step 1\nstep 2\n",
        "[ 12.500000] eth0: 100 Mbps\n", "events: 3\n", "done; took 12\n"}) {
    EXPECT_THAT(Values(text), testing::Not(testing::HasSubstr("profile")));
  }
  EXPECT_EQ(Values("a;b 3\n", {.pattern = R"((?P<name>\S+) (?P<value>\d+))"}),
            "a;b=3");
}

TEST(ProfilesTest, FoldedWeightsThatArePeriodsBecomeSamples) {
  EXPECT_EQ(test::StacksOf(ProfileIn("m;f 3003003\nm;g 2002002\n")),
            (Stacks{{"m;f", 3}, {"m;g", 2}}));
  EXPECT_EQ(test::StacksOf(ProfileIn("m;f 800\nm;g 200\n")),
            (Stacks{{"m;f", 800}, {"m;g", 200}}));
}

TEST(ProfilesTest, PerfScriptWithoutStacksKeepsItsFirstEvent) {
  const v1::Profile profile = ProfileIn(
      "  cc 12 1.5: 100 cpu_core/cycles/P:  4005 f+0x1 (/bin/cc)\n"
      "  cc 12 1.6: 300 cpu_atom/cycles/P:  4010 g+0x1 (/bin/cc)\n"
      "  cc 12 1.7: 900 cache-misses:  4010 g+0x1 (/bin/cc)\n");
  EXPECT_EQ(profile.unit(), "cycles");
  EXPECT_EQ(profile.period(), 250);
  EXPECT_EQ(test::StacksOf(profile), (Stacks{{"f", 100}, {"g", 300}}));
}

TEST(ProfilesTest, PerfScriptWithFewerFields) {
  for (const char* heading :
       {"cc 12 1.5: cycles:", "cc 12 cycles:", "cc 12 [003] 1.5:"}) {
    const v1::Profile profile =
        ProfileIn(absl::StrCat(heading, "\n\t4005 f\n\t4010 main\n\n"));
    EXPECT_EQ(profile.unit(), "samples") << heading;
    EXPECT_EQ(test::StacksOf(profile), (Stacks{{"main;f", 1}})) << heading;
  }
}

TEST(ProfilesTest, CallgrindWithSeparateCallersAndRecursion) {
  EXPECT_EQ(
      test::StacksOf(ProfileIn("events: Ir\n"
                               "fn=a\n1 1\ncfn=f'a\ncalls=1 1\n1 30\n"
                               "fn=f'a\n1 10\ncfn=f'2'a\ncalls=1 1\n1 20\n"
                               "fn=f'2'a\n1 20\ncfn=f'2'a\ncalls=9 1\n1 90\n")),
      (Stacks{{"a", 1}, {"a;f", 30}}));
}

TEST(ProfilesTest, CallgrindThatIsCutOffIsRefused) {
  EXPECT_THAT(Describe("events: Ir\nsummary: 100\nfn=a\n1 40\n"),
              testing::HasSubstr("cut off"));
}

TEST(ProfilesTest, GoToTheRunOfTheResultsBesideThem) {
  ResultsJoiner joiner;
  for (const char* text : {"m;f 3\n", "BenchmarkA 1 2 ns/op\n", "m;g 3\n"}) {
    ASSERT_OK_AND_ASSIGN(v1::Results part,
                         ReadBytes(text, {.takes_profiles = true}));
    joiner.Add(std::move(part));
  }
  ASSERT_OK_AND_ASSIGN(const v1::Results all, std::move(joiner).Finish());
  ASSERT_EQ(all.runs_size(), 1);
  EXPECT_EQ(all.runs(0).measurements_size(), 1);
  EXPECT_EQ(all.runs(0).profiles_size(), 2);
}

}  // namespace
}  // namespace benchwatch::formats
