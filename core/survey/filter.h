// Narrowing a survey to some series.
#ifndef CORE_SURVEY_FILTER_H_
#define CORE_SURVEY_FILTER_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "benchwatch/v1/run.pb.h"

namespace benchwatch::survey {

// What is empty chooses all.
struct Filter {
  // Whether `benchmark` and `parameters` choose it.
  bool Admits(const v1::Measurement& measurement) const;

  // As PathFits takes it.
  std::string benchmark;
  // A pattern for each of these parameters.
  std::vector<std::pair<std::string, std::string>> parameters;
  // Empty chooses the metrics that gate.
  std::string metric;
};

// The error for a filter that admits nothing.
absl::Status NothingAdmitted();

// What a metric times: a test or a step, a suite of them, or the command that
// ran the suite. Each contains the ones before it.
enum Scope { kItemScope, kSuiteScope, kCommandScope };
Scope ScopeOf(const std::string& metric);

// With * or ?, whether `pattern` matches "suite/benchmark", the suite or the
// benchmark. Without, whether the first contains it, in any case.
bool PathFits(const std::string& pattern, const v1::Measurement& measurement);

}  // namespace benchwatch::survey

#endif  // CORE_SURVEY_FILTER_H_
