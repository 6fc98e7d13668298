// The total of a test report that gives no dependable one of its own.
#ifndef CORE_MODEL_TEST_TOTAL_H_
#define CORE_MODEL_TEST_TOTAL_H_

#include "benchwatch/v1/run.pb.h"

namespace benchwatch::model {

// True for the sum of a run's tests, which is not a time that a clock showed.
bool IsTestTotal(const v1::Measurement& measurement);

// Appends the sum of the tests in `run`, which is normalised and holds nothing
// else. Where all tests have several trials, so has the sum.
void AddTestTotal(v1::Run& run);

}  // namespace benchwatch::model

#endif  // CORE_MODEL_TEST_TOTAL_H_
