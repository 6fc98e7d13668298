// The answers of `top` and `matrix` for a spreadsheet, with the JSON's names
// and units.
#ifndef CORE_REPORT_SURVEY_CSV_H_
#define CORE_REPORT_SURVEY_CSV_H_

#include <string>

#include "benchwatch/v1/survey.pb.h"

namespace benchwatch::report {

// A line for each item.
std::string RankingCsv(const v1::Ranking& ranking);

// A line for each cell that ran.
std::string MatrixCsv(const v1::Matrix& matrix);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_SURVEY_CSV_H_
