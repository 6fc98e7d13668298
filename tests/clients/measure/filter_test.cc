#include "clients/measure/filter.h"

#include <regex>
#include <string>
#include <vector>

#include "clients/measure/command_editor.h"
#include "gmock/gmock.h"

namespace benchwatch::measure {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using Words = std::vector<std::string>;

BenchmarkFilter FilterOf(const std::string& format, const Words& all,
                         const BenchmarkNames& wanted) {
  v1::Results results;
  results.set_format(format);
  v1::Run& run = *results.add_runs();
  for (const std::string& name : all) {
    v1::Measurement& measurement = *run.add_measurements();
    measurement.set_suite("a b.py");
    measurement.set_benchmark(name);
  }
  BenchmarkList list;
  list.Add(results);
  return list.Only(wanted);
}

// The command when it is to run `wanted`, and not "other".
Process Filtered(const std::string& format, const Words& words,
                 const std::string& wanted = "a.b") {
  Process process = {.words = words};
  ApplyFilter(FilterOf(format, {wanted, "other"}, {wanted}), process);
  return process;
}

std::string Appended(const std::string& script) {
  Process process = {.words = {"sh", "-c", script}};
  CommandEditor(process).Append({"it's $x"});
  return process.words.back();
}

TEST(FilterTest, NamesStayTextInPatterns) {
  const std::string name = R"(BM<a*, b[2]> (x|y) {1}+? ^$ \d .)";
  const std::regex pattern(ExactPattern({name, "b"}), std::regex::extended);
  EXPECT_TRUE(std::regex_search(name, pattern));
  EXPECT_TRUE(std::regex_search("b", pattern));
  EXPECT_FALSE(std::regex_search("bb", pattern));
  EXPECT_FALSE(std::regex_search(name + "/1", pattern));
}

TEST(FilterTest, AppendsOnlyToScriptsOfOneCommand) {
  for (const std::string script :
       {"./b", "A='x; y' ./b \"p|q\" >out 2>&1", "cd build && ./b"}) {
    EXPECT_EQ(Appended(script), script + R"( 'it'\''s $x')");
  }
  for (const std::string script :
       {"./b | tee x", "./b && rm x", "./b; x", "./b # note", "./b\nx", "(./b)",
        "./b $(x)", "./b &", "./b 'open"}) {
    EXPECT_EQ(Appended(script), script);
  }
}

TEST(FilterTest, KeepsNamesakesTogetherAndNeverAllOrNone) {
  EXPECT_THAT(FilterOf("csv-long", {"a", "a #2", "b"}, {"a #2"}).kept,
              ElementsAre("a", "a #2"));
  EXPECT_TRUE(FilterOf("csv-long", {"a", "b"}, {"a", "b"}).empty());
  EXPECT_TRUE(FilterOf("csv-long", {"a", "b"}, {"c"}).empty());
  EXPECT_TRUE(FilterOf("junit-xml", {"a", "b"}, {"a"}).empty());
  const std::string huge(200'000, 'x');
  EXPECT_TRUE(FilterOf("csv-long", {huge, "b"}, {huge}).empty());
}

TEST(FilterTest, GivesAnyCommandTheVariablesAndAScriptNoArguments) {
  for (const char* format :
       {"csv-long", "google-benchmark", "go-bench", "criterion", "jmh"}) {
    const Process process = Filtered(format, {"./script", "out"});
    EXPECT_THAT(process.words, ElementsAre("./script", "out"));
    EXPECT_THAT(process.variables, Contains("BENCHWATCH_BENCHMARKS=a.b"));
    EXPECT_THAT(process.variables, Contains(R"(BENCHWATCH_FILTER=^(a\.b)$)"));
  }
}

TEST(FilterTest, ReplacesTheFilterOfGoogleBenchmark) {
  EXPECT_EQ(Filtered("google-benchmark", {"b", "--benchmark_filter=."}).words,
            Words({"b", R"(--benchmark_filter=^(a\.b)$)"}));
  const Process piped = Filtered(
      "google-benchmark", {"sh", "-c", "b --benchmark_filter='x|y' | tee log"});
  EXPECT_EQ(piped.words.back(), "b  | tee log");
  EXPECT_THAT(piped.variables, Contains(R"(BENCHMARK_FILTER=^(a\.b)$)"));
}

TEST(FilterTest, GivesGoAPatternForEachLevel) {
  EXPECT_EQ(
      Filtered("go-bench", {"go", "test", "-bench", ".", "./..."}, "B/f(x)")
          .words,
      Words({"go", "test", "-bench", R"(^B$/^f\(x\)(-[0-9]+)?$)", "./..."}));
  EXPECT_EQ(
      Filtered("go-json", {"sh", "-c", "./t -test.bench=."}, "B").words.back(),
      "./t '-test.bench=^B(-[0-9]+)?$'");
}

TEST(FilterTest, DeselectsNoPrefixOfAKeptTest) {
  Process process = {.words = {"pytest"}};
  ApplyFilter(FilterOf("pytest-benchmark", {"t", "t[1]", "u"}, {"t[1]"}),
              process);
  EXPECT_THAT(process.variables.back(),
              testing::EndsWith("= '--deselect=a b.py::u'"));
}

TEST(FilterTest, GivesCriterionOneFilter) {
  const std::string pattern = R"(^(a\.b)$)";
  EXPECT_EQ(Filtered("criterion", {"cargo", "bench", "--bench", "x"}).words,
            Words({"cargo", "bench", "--bench", "x", "--", pattern}));
  EXPECT_EQ(Filtered("criterion", {"cargo", "bench", "--", "a", "-n"}).words,
            Words({"cargo", "bench", "--", pattern, "-n"}));
  EXPECT_EQ(Filtered("criterion", {"./x", "--bench"}).words,
            Words({"./x", "--bench", pattern}));
}

TEST(FilterTest, ExcludesTheOthersFromJmh) {
  EXPECT_EQ(Filtered("jmh", {"/usr/bin/java", "-jar", "b.jar"}).words,
            Words({"/usr/bin/java", "-jar", "b.jar", "-e", "^(other)$"}));
}

}  // namespace
}  // namespace benchwatch::measure
