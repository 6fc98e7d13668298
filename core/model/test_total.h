// The total of a test report that gives no dependable one of its own.
#ifndef CORE_MODEL_TEST_TOTAL_H_
#define CORE_MODEL_TEST_TOTAL_H_

#include "benchwatch/v1/run.pb.h"

namespace benchwatch::model {

inline constexpr char kTestTotalName[] = "all tests";
inline constexpr char kTestTotalMetric[] = "total_time";

// True for the sum of a run's tests, which is not a time that a clock showed.
template <typename Named>
bool IsTestTotal(const Named& named) {
  return named.benchmark() == kTestTotalName &&
         named.metric() == kTestTotalMetric;
}

// Appends the sum of the tests in `run`, which is normalised and holds nothing
// else. Where all tests have several trials, so has the sum.
void AddTestTotal(v1::Run& run);

}  // namespace benchwatch::model

#endif  // CORE_MODEL_TEST_TOTAL_H_
