// Writes the result of a statistical test to a row, as a verdict and a reason.
#ifndef CORE_ANALYSIS_COMPARE_ROW_H_
#define CORE_ANALYSIS_COMPARE_ROW_H_

#include "absl/strings/string_view.h"
#include "benchwatch/v1/comparison.pb.h"
#include "core/analysis/compare/pair.h"
#include "core/stats/significance/test_result.h"

namespace benchwatch::analysis::comparison {

// Whether it is a regression or a suspect.
bool IsAlarming(v1::Verdict verdict);

// Appends to the row's reason.
void AddReason(absl::string_view reason, v1::Row& row);

// Sets the verdict, both values, the change with its interval, and the
// detectable change.
void WriteTestResult(const stats::TestResult& test_result, const Scale& scale,
                     v1::Row& row);

// Calls an unchanged row inconclusive if it has so few `trials` that even a
// doubling would have gone unseen.
void MarkIfUnderpowered(const stats::TestResult& test_result, size_t trials,
                        v1::Row& row);

// Withdraws an improvement to a time of exactly zero, which is what a script
// reports when the work did not run.
void RejectZeroTime(v1::Row& row);

// For a row that is not judged: sets the change from the sides' values.
void WritePlainChange(v1::Row& row);

// `test_result` is on a logarithmic scale.
void WriteSuiteTestResult(const stats::TestResult& test_result,
                          v1::SuiteRow& row);

}  // namespace benchwatch::analysis::comparison

#endif  // CORE_ANALYSIS_COMPARE_ROW_H_
