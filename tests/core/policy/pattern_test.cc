#include "core/policy/pattern.h"

#include "gtest/gtest.h"

namespace benchwatch::policy {
namespace {

TEST(PolicyPattern, AQuestionMarkIsOneCharacterOfAnyLength) {
  EXPECT_TRUE(Matches("gr??e", "größe"));
  EXPECT_FALSE(Matches("gr????e", "größe"));
  EXPECT_FALSE(Matches("*??", "排"));
  EXPECT_EQ(Rewrite("排序", "*?", "sort/*"), "sort/排");
}

TEST(PolicyPattern, OnlyStarsAndQuestionMarksAreSpecial) {
  EXPECT_TRUE(Matches(R"(*[a.b]\*(+)", "x\n[a.b]\\y(+"));
  EXPECT_FALSE(Matches("*a.b", "axb"));
  EXPECT_EQ(Rewrite("a/b/c", "*/*", R"(*\1:*)"), R"(a\1:b/c)");
}

TEST(PolicyPattern, NormalFormsDoNotMatter) {
  EXPECT_TRUE(Matches("cafe\u0301*", "caf\u00E9s"));
  EXPECT_TRUE(Matches("caf?", "cafe\u0301"));
  EXPECT_EQ(Rewrite("a", "*", "e\u0301*"), "\u00E9a");
}

}  // namespace

}  // namespace benchwatch::policy
