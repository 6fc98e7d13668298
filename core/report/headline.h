// A comparison in one line.
#ifndef CORE_REPORT_HEADLINE_H_
#define CORE_REPORT_HEADLINE_H_

#include "benchwatch/v1/comparison.pb.h"
#include "core/report/text.h"

namespace benchwatch::report {

// "✗ Regression: 2 of 143 benchmarks got worse", and then what that verdict
// leaves out: "; 12 benchmarks could have doubled unseen". It counts
// benchmarks, however many metrics and environments each has.
Text Headline(const v1::Comparison& comparison);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_HEADLINE_H_
