// What `matrix` says.
#ifndef CORE_REPORT_MATRIX_H_
#define CORE_REPORT_MATRIX_H_

#include <optional>

#include "absl/time/time.h"
#include "benchwatch/v1/survey.pb.h"
#include "core/report/survey_view.h"

namespace benchwatch::report {

struct MatrixStyle {
  // Whether a long matrix lists every row.
  bool all = false;
  // A terminal's columns. Unset for Markdown and HTML, whose cells can wrap.
  std::optional<int> width;
  // What ages are counted to.
  absl::Time now;
};

// The last table has a line for each column of the matrix, with its means.
SurveyView ViewMatrix(const v1::Matrix& matrix, const MatrixStyle& style);

// Whether a series that gates is past a limit of the policy, or failed under
// one.
bool BreaksLimit(const v1::Row& limit);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_MATRIX_H_
