#include <string>

#include "gmock/gmock.h"
#include "tests/core/formats/reading.h"

namespace benchwatch::formats {
namespace {

using ::testing::HasSubstr;

TEST(PatternTest, GroupsNameTheSeries) {
  EXPECT_EQ(
      Describe(
          "load n=2 took 1.5 ms, save n=3 took 2 s\nload n=2 took 2.5 ms\n"
          "load n=2 took ever so\n",
          {.pattern =
               R"((?<name>\w+) n=(?<n>\d) took (?P<value>\S+) (?<unit>\w+))"}),
      "format pattern\n"
      "warning f: line 3: skipped a match whose value is not a number: "
      "\"ever\"\n"
      "run\n"
      "   | load | n=2 |  | s lower | [0.0015 0.0025]\n"
      "   | save | n=3 |  | s lower | [2]\n");
}

TEST(PatternTest, ReadsDurationsAndGroupedNumbers) {
  const ReadOptions options{.unit = "ms",
                            .pattern = R"(^(?P<name>\w): (?P<value>\S+))"};
  EXPECT_EQ(Values("a: 1m30s\nb: 1:02.5\nc: 5us\nd: 1,500\ne: 0.5\n", options),
            "a=90 s; b=62.5 s; c=5e-06 s; e=0.0005 s; d=1.5 s");
  EXPECT_THAT(Values("d: 1,500\n", options),
              HasSubstr(R"(line 1: "1,500" is ambiguous)"));
}

TEST(PatternTest, MatchesWithOrWithoutTheTimestamp) {
  const std::string log = "2024-01-15T10:00:00Z size 7\n";
  EXPECT_EQ(Values(log, {.name = "n", .pattern = R"(^size (?P<value>\d))"}),
            "n=7");
  EXPECT_EQ(Values(log, {.pattern = R"(Z size (?P<value>\d))"}), "log=7");
}

TEST(PatternTest, TimesOverlappingSpansAndKeepsOneThatNeverEnds) {
  EXPECT_EQ(Describe("2024-01-15T10:00:00.5Z begin a\n"
                     "2024-01-15T10:00:01Z begin b\n"
                     "2024-01-15T10:00:03Z done a\n"
                     "2024-01-15T10:00:04Z done c\n"
                     "2024-01-15T10:01:01Z cancelled\n",
                     {.start_pattern = R"(begin (?P<name>\w))",
                      .end_pattern = R"(done (?P<name>\w))"}),
            "format pattern\n"
            "warning f: line 4: skipped an end that has no start: \"done c\"\n"
            "warning f: line 2: recorded a start that has no end as a "
            "time-out: \"b\"\n"
            "run\n"
            "   | a |  | time | s lower | [2.5]\n"
            "   | b |  | time | s lower | [STATUS_TIMED_OUT limit=60]\n");
}

TEST(PatternTest, TakesTimesFromWhereverTheLogHasThem) {
  const ReadOptions steps{.start_pattern = R"(step (?P<name>\w))",
                          .end_pattern = "step|end"};
  EXPECT_EQ(
      Values("[23:59:58] step a\n[00:00:01] step b\n[00:00:02] end\n", steps),
      "a=3 s; b=1 s");
  EXPECT_EQ(Values("Jan 15 10:00:00 h step a\nJan 15 10:00:09 h end\n", steps),
            "a=9 s");
  EXPECT_EQ(Values("\x1B_bk;t=1705312800000\astep a\n"
                   "\x1B_bk;t=1705312800250\aend\n",
                   steps),
            "a=0.25 s");
  EXPECT_EQ(Values("[ 1.5] up\n[ 4.0] down\n",
                   {.start_pattern = R"((?P<time>[\d.]+)\] up)",
                    .end_pattern = R"((?P<time>[\d.]+)\] down)"}),
            "log=2.5 s");
  EXPECT_THAT(
      Values("step a\nend\n", steps),
      HasSubstr("error: f: line 1: skipped a match that has no timestamp"));
}

TEST(PatternTest, SaysWhatIsWrongWithAPattern) {
  EXPECT_THAT(Values("x", {.pattern = "("}),
              HasSubstr("is not valid: missing )"));
  EXPECT_THAT(Values("x", {.pattern = "x"}), HasSubstr("needs a group"));
  EXPECT_THAT(Values("x", {.start_pattern = "x"}),
              HasSubstr("both --start-pattern and"));
  EXPECT_THAT(Values("x", {.format = "jmh", .pattern = "x"}),
              HasSubstr("not both"));
  EXPECT_THAT(Values("x", {.pattern = "(?P<value>1)"}),
              HasSubstr("no line matches the pattern"));
}

}  // namespace
}  // namespace benchwatch::formats
