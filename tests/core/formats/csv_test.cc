#include <string>

#include "gmock/gmock.h"
#include "tests/core/formats/reading.h"

namespace benchwatch::formats {
namespace {

using ::testing::HasSubstr;

TEST(CsvTest, RowsWithoutTimesAreInCommitOrder) {
  EXPECT_EQ(Describe("commit,a\nz,1\ny,\nx,2\nx,3\n", {.unit = "ms"}),
            "format csv-wide\n"
            "run of z\n   | a |  |  | s lower | [0.001]\n"
            "run of x after z\n   | a |  |  | s lower | [0.002]\n"
            "run of x\n   | a |  |  | s lower | [0.003]\n");
}

TEST(CsvTest, OptionsDescribeOnlyBareNumbers) {
  EXPECT_EQ(
      Describe("commit,score,wait [s]\nc,1,2\n",
               {.unit = "points", .direction = v1::DIRECTION_HIGHER_IS_BETTER}),
      "format csv-wide\nrun of c\n"
      "   | score |  |  | points higher | [1]\n"
      "   | wait |  |  | s lower | [2]\n");
}

TEST(CsvTest, ReadsWhatSpreadsheetsSave) {
  for (const char* text : {
           "commit;a [s]\nc;1234,5\nd;2\n",
           "Commit\ta [s]\nc\t1 234,5\nd\t2\n",
           "sep=;\nCOMMIT ;a (s)\nc;1.234,5\nd;2\n",
           "\"commit\", \"a [s]\"\n\"c\", \"1,234.5\"\nd, 2\n",
           "a [s],commit,\n1.2345e3,c,\n\n  \n2,d,\n,,\n",
           "Results,\nDate,2024-01-31\n\ncommit,a [s]\nc,1234.5\nd,2\n",
           "commit,a\n,s\nc,1234.5\nd,2\nTotal,1236.5\n",
           "commit,a\nc,1234.5 s\nd,2000ms\n",
           "```csv\ncommit,a [s]\nc,1'234.5\ncommit,a [s]\nd,2\n```\n",
           "commit,n,a [s]\nc,\"two\nlines, \"\"q\"\"\",1234.5\nd,x,2\n",
           "commit,metric,value,unit\nc,a,1234.5,s\nd,a,2,s\n",
           "Commit,Benchmark,Value [s],host\nc,a,1234.5,h1\nd,a,2,h2\n",
       }) {
    EXPECT_EQ(Values(text), "a=1234.5 s; a=2 s") << text;
  }
}

TEST(CsvTest, KeepsQuotesInAnUnquotedCell) {
  EXPECT_EQ(Values("benchmark,value\nfind(\"x\"),1\n"), "find(\"x\")=1");
}

TEST(CsvTest, OtherNumbersSettleWhatASeparatorMeans) {
  EXPECT_EQ(Values("commit;a;b\nc;1,234;0,5\n"), "a=1.234; b=0.5");
  EXPECT_EQ(Values("commit;a;b\nc;1,234;0.5\n"), "a=1234; b=0.5");
  EXPECT_EQ(Values("commit;a;b\nc;1.234;0,5\n"), "a=1234; b=0.5");
  EXPECT_EQ(Values("commit;a;b\nc;1,234;1,000,000\n"), "a=1234; b=1000000");
  EXPECT_THAT(Values("commit;a\nc;1,234\n"),
              HasSubstr(R"(line 2: column 2 ("a"): "1,234" is ambiguous)"));
  EXPECT_THAT(Describe("commit;a\nc;1.234\n"),
              HasSubstr("line 2: took a point to mark decimals"));
}

TEST(CsvTest, ReadsOtherSpellingsOfADate) {
  for (const std::string time :
       {"2024-01-15T13:04:05Z", "2024-01-15 18:34:05+05:30",
        "2024.01.15 8:04:05 -0500", "2024/1/15 13:04:05 UTC",
        "15.01.2024 13:04:05", "1/15/2024 1:04:05 PM", "15/01/24 13:04:05",
        "Mon, 15 Jan 2024 13:04:05 GMT", "January 15, 2024 1:04:05 pm",
        "Mon Jan 15 14:04:05 2024 +0100", "1705323845", "1705323845000",
        "20240115 13:04:05", "15-Jan-24 13:04:05,000",
        "Monday, Jan. 15th, 2024 1:04:05\u202FPM",
        "Mon Jan 15 13:04:05 UTC 2024", "2024-01-15 14:04:05 GMT+01",
        "2024-01-15 14:04:05 +0100 CET"}) {
    EXPECT_THAT(Describe("time\tcommit\ta\n" + time + "\tc\t1\n"),
                HasSubstr("run of c at 2024-01-15T13:04:05Z\n"));
  }
}

TEST(CsvTest, OtherDatesSettleWhetherTheDayComesFirst) {
  const std::string start = "commit,date,a\nc,01/02/2024,1\n";
  EXPECT_THAT(Describe(start + "d,13/02/2024,1\n"),
              HasSubstr("c at 2024-02-01"));
  EXPECT_THAT(Describe(start + "d,01/13/2024,1\n"),
              HasSubstr("c at 2024-01-02"));
  EXPECT_THAT(Describe(start), HasSubstr(R"("01/02/2024" is ambiguous)"));
}

TEST(CsvTest, ErrorsNameThePlaceAndTheCause) {
  const std::string cases[][2] = {
      {"commit,a\nc,1\nd,fast\n",
       R"(f: line 3: column 2 ("a"): "fast" is not a number)"},
      {"commit,a\nc,0x10\n", R"("0x10" is not a number)"},
      {"commit,a\nc,1\n,2\n", R"(line 3: column 1 ("commit"): it is empty)"},
      {"commit,a,a\nc,1,2\n", "an earlier column has the same name"},
      {"commit,a\nc,1,5\n", "line 2: the header on line 1 has 2 cells"},
      {"commit,a,b\nc,1\n", "but this row has 2"},
      {"commit,a\n\"c,1\n", "line 2: a quote is not closed"},
      {"commit,a\n\"c\" x,1\n\"d\",2\n", "line 2: a cell goes on after"},
      {"commit,time,a\nc,2024-01-15 10:00 PST,1\n", "is not a date"},
      {"commit,time,a\nc,2024-01-15 25:00,1\n", "is not a date"},
      {"commit,a\n", "line 1: the header has no rows"},
      {"commit,time,a\nc,2024-02-30,1\n", R"("2024-02-30" is not a date)"},
      {"commit,time\nc,1.5\n", R"(head a column of measurements "time [s]")"},
      {"commit,benchmark,valeu\nc,a,1\n", R"(no column "value")"},
      {"benchmark,value\n,1\n", "line 2: a result has no benchmark's name"},
      {"a,b\n1,2\n", R"(line 1: a CSV header needs the column "commit")"},
      {"commit,a\nc,NaN\n", "line 2: dropped a value"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(Values(text), HasSubstr(message));
  }
}

TEST(CsvTest, CountsWhatItDrops) {
  EXPECT_THAT(Describe("commit,a\nc,1\nd,inf\ne,n/a\nf,1e999\n"),
              HasSubstr("warning f: line 3: dropped a value that is missing or "
                        "not finite: \"a\" (3 in all; next on line 4, 5)\n"));
}

}  // namespace
}  // namespace benchwatch::formats
