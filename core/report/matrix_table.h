// A matrix's cells in words, and laid out side by side.
#ifndef CORE_REPORT_MATRIX_TABLE_H_
#define CORE_REPORT_MATRIX_TABLE_H_

#include <string>
#include <vector>

#include "benchwatch/v1/survey.pb.h"
#include "core/report/page.h"

namespace benchwatch::report {

// "1.25×", "42,968×". Where `interval` excludes 1, its tone says whether that
// is good. A default `interval` stands for none.
Text DescribeRatio(double ratio, const v1::Interval& interval,
                   v1::Direction direction);

// "1.21–1.29"; empty for a default one.
std::string FormatRatioInterval(const v1::Interval& interval);

// Its name, or "(none)".
std::string ColumnName(const v1::MatrixColumn& column);

// All that a cell says: "1.2 s ±3.0%, 1.25× (1.21–1.29), 5.0% slow, 1 failed".
Text DescribeCell(const v1::MatrixRow& row, int column);

// `rows` with one such cell for each column: for Markdown and HTML.
Table JoinedMatrixTable(const v1::Matrix& matrix,
                        const std::vector<const v1::MatrixRow*>& rows);

// `rows` for a terminal of `width` columns: a line each if that fits, else a
// line for each figure, in as many tables as the matrix's columns need.
std::vector<Table> FittedMatrixTables(
    const v1::Matrix& matrix, const std::vector<const v1::MatrixRow*>& rows,
    int width);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_MATRIX_TABLE_H_
