#include "services/runtime/rate_limiter.h"

#include "gtest/gtest.h"

namespace benchwatch::runtime {
namespace {

int CountAdmitted(RateLimiter& limiter, const std::string& caller, int second) {
  int admitted = 0;
  for (int i = 0; i < 100; ++i) {
    admitted += limiter.Admit(caller, absl::FromUnixSeconds(second));
  }
  return admitted;
}

TEST(RateLimiterTest, AdmitsABurstAndThenTheRateForEachCaller) {
  RateLimiter limiter(2);
  EXPECT_EQ(CountAdmitted(limiter, "a", 0), 20);
  EXPECT_EQ(CountAdmitted(limiter, "a", 3), 6);
  EXPECT_EQ(CountAdmitted(limiter, "b", 3), 20);
  EXPECT_EQ(CountAdmitted(limiter, "a", 11), 16);
  EXPECT_EQ(CountAdmitted(limiter, "a", 1000), 20);
}

}  // namespace
}  // namespace benchwatch::runtime
