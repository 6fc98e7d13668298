// Narrowing a survey to some series.
#ifndef CORE_SURVEY_FILTER_H_
#define CORE_SURVEY_FILTER_H_

#include <string>
#include <utility>
#include <vector>

#include "benchwatch/v1/run.pb.h"

namespace benchwatch::survey {

// What is empty chooses all.
struct Filter {
  // Whether `benchmark` and `parameters` choose it.
  bool Admits(const v1::Measurement& measurement) const;

  // A part of "suite/benchmark" in any case, or with * or ? a pattern for it.
  std::string benchmark;
  // A pattern for each of these parameters.
  std::vector<std::pair<std::string, std::string>> parameters;
  // Empty chooses the metrics that gate.
  std::string metric;
};

// "suite/benchmark", or the benchmark alone where it has no suite.
std::string PathOf(const v1::Measurement& measurement);

}  // namespace benchwatch::survey

#endif  // CORE_SURVEY_FILTER_H_
