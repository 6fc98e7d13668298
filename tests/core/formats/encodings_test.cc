#include <sstream>
#include <string>

#include "gmock/gmock.h"
#include "tests/core/formats/reading.h"

namespace benchwatch::formats {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

std::string LittleEndian(const std::u16string& text) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
  }
  return bytes;
}

testing::Matcher<std::string> AsksForUtf8(const std::string& cause) {
  return AllOf(StartsWith("error: f: "), HasSubstr(cause),
               HasSubstr("as UTF-8"));
}

TEST(EncodingsTest, ReadsUtf16WhereverChunksEnd) {
  for (size_t blank = 32745; blank < 32755; ++blank) {
    EXPECT_EQ(Values(LittleEndian(u"\uFEFFbenchmark,value\n" +
                                  std::u16string(blank, u' ') + u"🚀,1\n")),
              "🚀=1");
  }
  const std::string bytes = LittleEndian(u"\uFEFFbenchmark,value\né,1\n");
  EXPECT_EQ(Values(Gzip(bytes.substr(0, 1)) + Gzip(bytes.substr(1))), "é=1");
}

TEST(EncodingsTest, GuessesNoEncoding) {
  EXPECT_THAT(Values(LittleEndian(u"benchmark,value\n中,1\n")),
              AsksForUtf8("line 1: not UTF-8"));
  EXPECT_THAT(Values("\xFF\xFE" + LittleEndian({0xDC00, 'a'})),
              AsksForUtf8("not valid UTF-16"));
}

TEST(EncodingsTest, AStrayByteInANameIsAnError) {
  for (const char* text : {
           "benchmark,value\ncaf\xE9,1\n",
           "benchmark,value,unit\na,1,\xB5s\n",
           "commit,branch,a\nc,caf\xE9,1\n",
           "ok\nBenchmarkCaf\xE9-2 10 5 ns/op\nBenchmarkB-2 10 5 ns/op\n",
           "[\n{\"name\": \"caf\xE9\", \"value\": 1}]",
           "<testsuite>\n<testcase name='caf\xE9' time='2'/></testsuite>",
       }) {
    EXPECT_THAT(Values(text), AsksForUtf8("line 2: not UTF-8, so the name"));
  }
}

TEST(EncodingsTest, PackedHistoriesAreCheckedToo) {
  model::PackedRuns packed;
  std::istringstream damaged("commit,caf\xE9\nc,1\n");
  EXPECT_FALSE(ReadResults(damaged, "f", {}, &packed).ok());
  std::istringstream titled("Caf\xE9\ncommit,a\nc,1\nd,2\n");
  EXPECT_TRUE(ReadResults(titled, "f", {}, &packed).ok());
  EXPECT_EQ(packed.rows().size(), 2);
}

TEST(EncodingsTest, AStrayByteElsewhereCostsNothing) {
  const std::string log =
      "caf\xE9\n" + std::string(3, '\0') + "BenchmarkÉ-2 10 5 ns/op\n";
  EXPECT_EQ(Values(log), "BenchmarkÉ {procs=2}=5e-09 s");
  EXPECT_THAT(Describe(log), HasSubstr("warning f: line 1: not UTF-8"));
  EXPECT_EQ(
      Values("[{\"name\": \"größe\", \"value\": 1, \"extra\": \"\xFF\"}]"),
      "größe=1");
}

TEST(EncodingsTest, DropsPadding) {
  EXPECT_EQ(Values("benchmark,value\na" + std::string(2, '\0') + ",1\n"),
            "a=1");
}

TEST(EncodingsTest, ANameInTwoNormalFormsIsOneSeries) {
  EXPECT_EQ(Describe("benchmark,value\ncafe\u0301,1\ncaf\u00E9,3\n"),
            Describe("benchmark,value\ncaf\u00E9,1\ncaf\u00E9,3\n"));
  EXPECT_EQ(
      Values(R"({"measurements": [{"benchmark": "cafe\u0301", "value": 1,)"
             R"( "parameters": {"e\u0301": "o\u0308"}}]})"),
      "caf\u00E9 {\u00E9=\u00F6}=1");
}

}  // namespace
}  // namespace benchwatch::formats
