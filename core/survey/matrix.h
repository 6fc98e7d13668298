// Variants side by side.
#ifndef CORE_SURVEY_MATRIX_H_
#define CORE_SURVEY_MATRIX_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/survey.pb.h"
#include "core/model/history.h"
#include "core/survey/filter.h"

namespace benchwatch::survey {

inline constexpr char kByBranch[] = "branch";
inline constexpr char kByEnvironment[] = "environment";
// For callers that read files: MakeMatrix takes it as a label.
inline constexpr char kByFile[] = "file";
inline constexpr char kParameterPrefix[] = "param:";
inline constexpr char kLabelPrefix[] = "label:";

struct MatrixOptions {
  // kByBranch, kByEnvironment, or else a parameter, or else a label.
  // "param:NAME" and "label:NAME" say which.
  std::string key;
  // The column that the others are divided by. Empty for the first: the default
  // branch, else the first by name.
  std::string baseline;
  // If set, the order of the columns that it names.
  std::vector<std::string> order;
  Filter filter;
};

// Pools all of `runs`, which must be normalised: shards merge, and reruns are
// more trials. choice.h picks them. An error names the keys or columns that
// there are.
absl::StatusOr<v1::Matrix> MakeMatrix(const model::Runs& runs,
                                      const MatrixOptions& options);

}  // namespace benchwatch::survey

#endif  // CORE_SURVEY_MATRIX_H_
