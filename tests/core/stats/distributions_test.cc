#include "core/stats/numerics/distributions.h"

#include <cmath>
#include <numbers>

#include "gtest/gtest.h"

namespace benchwatch::stats {
namespace {

TEST(StudentTable, MatchesTheClosedFormsForOneAndTwoDegrees) {
  StudentTable student;
  for (const double tail : {0.25, 0.025, 1e-3, 1e-7}) {
    const double one = 1 / std::tan(std::numbers::pi * tail);
    const double two = (1 - 2 * tail) / std::sqrt(2 * tail * (1 - tail));
    EXPECT_NEAR(student.UpperQuantile(1, tail) / one, 1, 1e-9) << tail;
    EXPECT_NEAR(student.UpperQuantile(2, tail) / two, 1, 1e-9) << tail;
  }
}

// From SciPy 1.10.1's `scipy.stats.t.isf(tail, degrees)`.
TEST(StudentTable, MatchesReferenceValues) {
  StudentTable student;
  EXPECT_NEAR(student.UpperQuantile(4, 0.025), 2.776445, 1e-5);
  EXPECT_NEAR(student.UpperQuantile(9, 0.00075), 4.494857, 1e-5);
  EXPECT_NEAR(student.UpperQuantile(2.5, 0.01), 5.353111, 1e-5);
  EXPECT_NEAR(student.UpperQuantile(33.7, 1e-05), 4.955897, 1e-5);
  EXPECT_NEAR(student.UpperQuantile(1000, 0.025), 1.962339, 1e-5);
  EXPECT_NEAR(student.UpperQuantile(4, 0.975), -2.776445, 1e-5);
}

}  // namespace
}  // namespace benchwatch::stats
