// What the columns of a matrix vary.
#ifndef CORE_SURVEY_AXIS_H_
#define CORE_SURVEY_AXIS_H_

#include <string>

#include "absl/strings/string_view.h"
#include "benchwatch/v1/survey.pb.h"
#include "core/model/history.h"

namespace benchwatch::survey {

class Axis {
 public:
  // `key` is as in MatrixOptions.
  Axis(absl::string_view key, const model::Runs& runs);

  // The key without its prefix.
  const std::string& name() const { return name_; }
  bool is_branch() const { return kind_ == kBranch; }
  bool is_label() const { return kind_ == kLabel; }

  // These are empty where it lacks the key, as a run does a parameter.
  std::string ColumnOf(const v1::Run& run) const;
  std::string ColumnOf(const v1::Run& run,
                       const v1::Measurement& measurement) const;

  // Without cells.
  v1::MatrixRow RowOf(const v1::Run& run,
                      const v1::Measurement& measurement) const;

 private:
  enum Kind { kParameter, kLabel, kBranch, kEnvironment };

  bool HasOneEnvironmentEach(const model::Runs& runs) const;

  Kind kind_;
  std::string name_;
  // Whether the column settles the environment, so that rows have none.
  bool spans_environments_;
};

}  // namespace benchwatch::survey

#endif  // CORE_SURVEY_AXIS_H_
