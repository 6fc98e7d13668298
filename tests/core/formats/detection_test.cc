#include <string>

#include "gmock/gmock.h"
#include "tests/core/formats/reading.h"

namespace benchwatch::formats {
namespace {

using ::testing::HasSubstr;

constexpr char kOwnJson[] =
    "{\n  \"measurements\": [\n    {\"benchmark\": \"x\", \"value\": 3}\n  "
    "]\n}\n";
constexpr char kGoLine[] = "BenchmarkX-2 \t 10\t 5 ns/op\n";
constexpr char kJunitStart[] = "<testsuite>\n<testcase name='t' time='2'/>\n";

TEST(DetectionTest, FindsADocumentAmidOtherText) {
  const std::string noise =
      "[1/2] cc a.c\nint main() {\n{\"level\": \"info\"}\n{\"cut\": \"of\n"
      "[[7,0],1] <a> {\n";
  EXPECT_EQ(Values(noise + kOwnJson + noise), "x=3");
  EXPECT_EQ(Values(noise + kJunitStart + "</testsuite>" + noise),
            "t=2 s; all tests=2 s");
}

TEST(DetectionTest, JoinedReportsAreTrials) {
  const std::string junit = std::string(kJunitStart) + "</testsuite>\n";
  EXPECT_THAT(Describe(junit + "\uFEFF" + junit), HasSubstr("| [2] [2]\n"));
  const std::string google =
      R"({"benchmarks": [{"name": "b", "real_time": 2, "time_unit": "s"}]})";
  EXPECT_THAT(Describe(google + google), HasSubstr("| [2] [2]\n"));
  EXPECT_THAT(Describe(Repeat(std::string("pkg: p\n") + kGoLine + kGoLine, 2)),
              HasSubstr("| [5e-09 5e-09] [5e-09 5e-09]\n"));
}

TEST(DetectionTest, ToolsInOneLogMakeOneRun) {
  const std::string log = std::string(kGoLine) + "Finished in 2 seconds\n";
  EXPECT_THAT(Describe(log), HasSubstr("format go-bench+rspec-text\n"));
  EXPECT_EQ(Values(log), "BenchmarkX {procs=2}=5e-09 s; rspec=2 s");
  EXPECT_EQ(Values(log, {.format = "rspec", .name = "specs"}), "specs=2 s");
}

TEST(DetectionTest, ADocumentWinsOverALogAndSaysSo) {
  const std::string both = std::string(kGoLine) + kOwnJson;
  EXPECT_EQ(Values(both), "x=3");
  EXPECT_THAT(Describe(both), HasSubstr("which --format go-bench reads"));
}

TEST(DetectionTest, ALogSurvivesALineThatLooksLikeAHeader) {
  EXPECT_EQ(Values(std::string("time, place\n") + kGoLine),
            "BenchmarkX {procs=2}=5e-09 s");
}

TEST(DetectionTest, APartOfABrokenDocumentIsNoDocument) {
  EXPECT_THAT(
      Values("{\n  \"runs\": [oops,\n    {\"measurements\": "
             "[{\"benchmark\": \"x\", \"value\": 3}]}\n  ]\n}\n"),
      HasSubstr(R"(error: f: line 2: not valid JSON: unexpected "oops")"));
}

TEST(DetectionTest, ErrorsNameThePlaceAndTheCause) {
  const std::string cases[][2] = {
      {" \n", "f: it is empty"},
      {"hello\n", "f: found no results in any known format"},
      {"test a ... ok\ntest b ... FAILED\n", "f: found no results"},
      {"{\"measurements\": [\n{\"benchmark\": \"x\", \"valeu\": 3}]}",
       R"(f: line 2: a Measurement has no field "valeu")"},
      {R"({"measurements": [{"benchmark": "x", "value": "fast"}]})",
       R"(f: line 1: "fast" is not a number)"},
      {R"({"measurements": [{"benchmark": "x", "status": "FINE"}]})", "FINE"},
      {R"({"measurements": [{"value": 3}]})", "benchmark is empty"},
      {R"({"measurements": []})", "f: it holds no results"},
      {R"({"measurments": []})", R"(the keys "measurments" is in no known)"},
      {"{\"context\": {},\n\"benchmarks\": [", "starts on line 1 is cut off"},
      {"{\"a\": [1,\n2,]}",
       "f: line 2: not valid JSON: Invalid value; have the tool"},
      {"{a: 1}", "a key needs double quotes"},
      {R"({"context": {}, "benchmarks": []})",
       "no results in the format google-benchmark"},
      {kJunitStart, "starts on line 1 is cut off"},
      {"<testsuite>\n<a></b>\n</testsuite>\n", "f: line 2: not valid XML"},
      {"<html></html>", "XML with the root <html> is in no known format"},
      {"<not counted>,,cycles,0,0.00,,\n", "an event that was not counted"},
      {"PK\x03\x04\xC1 and more", "unpack it if it is an archive"},
      {Gzip(kOwnJson).substr(0, 30), "its gzip data is cut off"},
      {"\x1F\x8B not deflated", "its gzip data is damaged"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(Values(text), HasSubstr(message));
  }
  EXPECT_THAT(Values(kOwnJson, {.format = "jmh"}),
              HasSubstr("no results in the format jmh"));
  EXPECT_THAT(Values(kOwnJson, {.format = "yaml"}),
              HasSubstr(R"(no format "yaml"; the formats are asv, )"));
}

TEST(DetectionTest, LeavesAloneWhatOnlyResemblesAReport) {
  for (const char* text :
       {"std::vector\n  size: 5\n", "app::config\n  Retries: 3 (at most)\n",
        "├─ src  \n╰─ tests\n", "Calculating ------\n", "note: \nerror: \n",
        "BM_A  1.00 ns  1.00 ns  9\n", "Segmentation fault\n",
        "b.rb:1:in 'f': no (E)\n\tfrom lib/benchmark.rb:3:in 'measure'\n",
        R"({"Action":"login","Package":"p"})"}) {
    EXPECT_THAT(Values(text), HasSubstr("in any known format")) << text;
  }
}

TEST(DetectionTest, TakesNoBreakSpacesInALogForSpaces) {
  EXPECT_EQ(Values("Finished\u00A0in 2\u00A0seconds\n"), "rspec=2 s");
}

TEST(DetectionTest, FindsTheEndOfAnXmlDocument) {
  const std::string test = "<testcase name='t' time='2'/>";
  for (const std::string& xml : {
           "<testsuite><![CDATA[\n</testsuite>]]>" + test + "</testsuite>",
           "<testsuite><!-- <testsuite> -->" + test + "</testsuite\n>",
           "<testsuite><testsuite/><testsuite></testsuite>" + test +
               "</testsuite>",
           "<?xml version='1.0'?><testsuite a='>'/><testsuite>" + test +
               "</testsuite>",
           "<testsuite\n/>\n<testsuites><testsuite>" + test +
               "</testsuite></testsuites>",
       }) {
    EXPECT_EQ(Values(xml + " <done\n<a>\n"), "t=2 s; all tests=2 s") << xml;
  }
}

TEST(LimitsTest, RefusesDeepNesting) {
  EXPECT_THAT(Values(Repeat("[", 100'000)), HasSubstr("limit of 100 levels"));
  EXPECT_THAT(Values(Repeat("{\"a\":", 101)), HasSubstr("limit of 100 levels"));
  EXPECT_THAT(Values(Repeat("<testsuite>", 101)),
              HasSubstr("limit of 100 levels"));
}

TEST(LimitsTest, ALongLineIsSkippedInALogAndReadInADocument) {
  const std::string filler = Repeat(Repeat("é.", 1000), 400);
  const std::string log = Describe(filler + "\n" + kGoLine);
  EXPECT_THAT(log,
              HasSubstr("warning f: line 1: skipped a line of over 1 MiB"));
  EXPECT_THAT(log, HasSubstr("BenchmarkX"));
  EXPECT_EQ(Describe(R"([{"extra":")" + filler + R"(","name":"x","value":1}])"),
            "format gab-custom-json\nrun\n   | x |  |  |  | 1\n");
}

TEST(LimitsTest, LongNamesAreCutAndStayApart) {
  const std::string name(5000, 'n');
  const auto results =
      ReadBytes("benchmark,value\n" + name + "1,1\n" + name + "2,2\n");
  ASSERT_TRUE(results.ok()) << results.status();
  ASSERT_EQ(results->runs(0).measurements_size(), 2);
  EXPECT_EQ(results->runs(0).measurements(0).benchmark().size(), 4096);
}

}  // namespace
}  // namespace benchwatch::formats
