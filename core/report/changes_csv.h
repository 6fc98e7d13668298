// A comparison and a list of findings as CSV, with values in their base units.
#ifndef CORE_REPORT_CHANGES_CSV_H_
#define CORE_REPORT_CHANGES_CSV_H_

#include <string>

#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/finding.pb.h"

namespace benchwatch::report {

// A line for each row, and for each suite that was judged as a whole.
std::string ComparisonCsv(const v1::Comparison& comparison);

// A line for each of its changes.
std::string FindingsCsv(const v1::Detection& detection);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_CHANGES_CSV_H_
