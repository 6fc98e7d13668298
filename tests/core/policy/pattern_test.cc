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

}  // namespace

}  // namespace benchwatch::policy
