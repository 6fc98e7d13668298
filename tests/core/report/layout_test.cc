#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "core/report/characters.h"
#include "core/report/page.h"
#include "core/report/text.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace benchwatch::report {
namespace {

std::string LayOut(const Table& table, int columns) {
  Page page({.columns = columns});
  page.AddTable(table);
  return page.text();
}

TEST(PrintableTest, EscapesWhatATerminalWouldObey) {
  EXPECT_EQ(Printable("a\x1b[2Jb\r\n\t\x7f"), R"(a\x1b[2Jb\x0d\n\t\x7f)");
  EXPECT_EQ(Printable("\xC2\x9B"
                      "31m"),
            R"(\x9b31m)");
  EXPECT_EQ(Printable(std::string("a\xE2\x80") + "\xAE" + "b"), R"(a\u202eb)");
  EXPECT_EQ(Printable("bad \x9B byte"), "bad \uFFFD byte");
  EXPECT_EQ(Printable("größe 排序"), "größe 排序");
}

TEST(PrintableTest, EscapesWhatACiLogWouldObey) {
  EXPECT_EQ(Printable(" ::error::x"), R"( \x3a:error::x)");
  EXPECT_EQ(Printable("a ##vso[task.complete]"),
            R"(a #\x23vso[task.complete])");
  EXPECT_EQ(Printable("std::sort #1"), "std::sort #1");
}

TEST(CountColumnsTest, KnowsWideAndCombiningCharacters) {
  EXPECT_EQ(CountColumns("µs"), 2);
  EXPECT_EQ(CountColumns("排序"), 4);
  EXPECT_EQ(CountColumns("e\u0301"), 1);
  EXPECT_EQ(CountColumns("🚀"), 2);
}

TEST(TextTest, HasColourOnlyWhenAsked) {
  const Text text = Text("a ").Add("b", Tone::kGood);
  EXPECT_EQ(text.Render(/*color=*/false), "a b");
  EXPECT_EQ(text.Render(/*color=*/true), "a \x1b[32mb\x1b[0m");
}

TEST(TextTest, ShortensInTheMiddleBetweenCharacters) {
  EXPECT_EQ(Text("abcdefghijklmnop").Shortened(10).Render(false), "abc…klmnop");
  EXPECT_EQ(Text("一二三四五六七八").Shortened(10).Render(false), "一…六七八");
  EXPECT_EQ(Text("short").Shortened(5).Render(false), "short");
}

TEST(PageTest, WrapsAtSpacesAndKeepsLongWordsWhole) {
  Page page({.columns = 16});
  page.AddGap();
  page.AddParagraph("see the file /a/very/long/path/indeed now", 2);
  page.AddGap();
  EXPECT_EQ(page.text(), "  see the file\n  /a/very/long/path/indeed\n  now\n");
}

TEST(TableTest, AlignsByColumnsOfTheScreenAndDropsEmptyOnes) {
  const Table table{.columns = {{"name"}, {"unused"}, {"time", Column::kRight}},
                    .rows = {{"排序", "", "1 µs"}, {"größer", "", "10 ms"}}};
  EXPECT_EQ(LayOut(table, 0),
            "name     time\n"
            "排序     1 µs\n"
            "größer  10 ms\n");
}

TEST(TableTest, GivesALongFullNameAndALongAsideLinesOfTheirOwn) {
  const Table table{.columns = {{.layout = Column::kFullName},
                                {},
                                {.layout = Column::kAside}},
                    .rows = {{"a_name_of_twenty_six_chars", "1.000 ms"},
                             {"short", "2.000 ms", "with a remark"}}};
  EXPECT_EQ(LayOut(table, 26),
            "a_name_of_twenty_six_chars\n"
            "                  1.000 ms\n"
            "short             2.000 ms\n"
            "    with a remark\n");
}

TEST(TableTest, DropsOptionalColumnsBeforeItMutilatesNames) {
  const Table table{
      .columns = {{.layout = Column::kName}, {.optional = true}, {}},
      .rows = {{"a_name_of_20_letters", "extra", "1"}}};
  EXPECT_EQ(LayOut(table, 30), "a_name_of_20_letters  extra  1\n");
  EXPECT_EQ(LayOut(table, 29), "a_name_of_20_letters  1\n");
}

TEST(TableTest, FitsTheTerminalWhateverTheNames) {
  const std::vector<std::string> pieces = {"a",    " ",  "排",  "e\u0301",
                                           "\x1b", "🚀", "\xFF"};
  std::mt19937 random(1);
  const auto name = [&] {
    std::string text;
    for (size_t n = random() % 60; n > 0; --n)
      text += pieces[random() % pieces.size()];
    return text;
  };
  for (int width = 40; width < 140; ++width) {
    const Table table{
        .columns = {{"a", Column::kName},
                    {"b", Column::kFullName},
                    {"c", Column::kRight}},
        .rows = {{name(), name(), "1.000 ms"}, {name(), name(), "2 s"}}};
    const std::string text = LayOut(table, width);
    EXPECT_THAT(text, testing::Not(testing::HasSubstr("\x1b")));
    for (const absl::string_view line : absl::StrSplit(text, '\n')) {
      EXPECT_LE(CountColumns(line), width) << line;
    }
  }
}

}  // namespace
}  // namespace benchwatch::report
