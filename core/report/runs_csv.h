// Runs for a spreadsheet: a line for each measurement.
#ifndef CORE_REPORT_RUNS_CSV_H_
#define CORE_REPORT_RUNS_CSV_H_

#include <string>

#include "benchwatch/v1/run.pb.h"

namespace benchwatch::report {

std::string RunCsvHeading();

std::string RunCsv(const v1::Run& run);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_RUNS_CSV_H_
