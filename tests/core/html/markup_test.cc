#include "core/html/markup.h"

#include "core/html/layout.h"
#include "tests/support/matchers.h"

namespace benchwatch::html {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

TEST(MarkupTest, TextIsEscapedExactlyOnceHoweverDeeplyItIsNested) {
  const Html inner = Tag("b", {}, "<i>\"a\" &amp;");
  EXPECT_EQ(Tag("p", {}, {inner, "<"}).markup(),
            "<p><b>&lt;i&gt;&quot;a&quot; &amp;amp;</b>&lt;</p>");
}

TEST(MarkupTest, AValueCannotEndItsAttribute) {
  EXPECT_EQ(EmptyTag("input", {{"value", "\" autofocus=\"><b>"}}).markup(),
            "<input value=\"&quot; autofocus=&quot;&gt;&lt;b&gt;\"/>");
}

TEST(MarkupTest, ControlCharactersBecomeVisible) {
  EXPECT_EQ(Html("a\x1b[0m").markup(), "a\\x1b[0m");
}

TEST(MarkupTest, InvalidUtf8ReachesNeitherTextNorAttributes) {
  EXPECT_THAT(Tag("p", {{"title", "a\xff"}}, "b\xff").markup(),
              Not(HasSubstr("\xff")));
}

TEST(MarkupTest, StyledTextIsEscapedAndItsTonesBecomeClasses) {
  const report::Text text = report::Text("a<").Add("b&", report::Tone::kBad);
  EXPECT_EQ(Html(text).markup(), "a&lt;<span class=\"bad\">b&amp;</span>");
}

TEST(MarkupTest, WhatIsEmptyIsLeftOut) {
  EXPECT_EQ(Tag("p", {{"class", ""}}, "x").markup(), "<p>x</p>");
  EXPECT_EQ(Link("", "x").markup(), "x");
  EXPECT_TRUE(Box("p", "card", "").empty());
  EXPECT_TRUE(Section("Title", {}).empty());
}

TEST(HtmlTableTest, DropsEmptyColumnsAndLinksTheName) {
  using report::Column;
  HtmlTable table(
      {.columns = {{"unused"}, {"name", Column::kName}, {"n", Column::kRight}},
       .rows = {{"", "a<b", "7"}}});
  table.LinkName(0, "x?a=1&b=2");
  EXPECT_EQ(table.Draw().markup(),
            "<div class=\"card rows\"><table>"
            "<thead><tr><th>name</th><th class=\"right\">n</th></tr></thead>"
            "<tbody><tr>"
            "<td class=\"name lead\"><a href=\"x?a=1&amp;b=2\">a&lt;b</a></td>"
            "<td class=\"right\" data-label=\"n\">7</td>"
            "</tr></tbody></table></div>");
}

}  // namespace
}  // namespace benchwatch::html
