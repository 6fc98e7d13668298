// The statistics of a matrix. A trial is the independent unit: its samples
// share a process, and say nothing of how the next process will fare.
#ifndef CORE_SURVEY_CELL_H_
#define CORE_SURVEY_CELL_H_

#include <string>

#include "benchwatch/v1/run.pb.h"
#include "benchwatch/v1/survey.pb.h"

namespace benchwatch::survey {

// Adds the trials of a normalised measurement. A summary counts as one.
void AddTrials(const v1::Measurement& measurement, v1::Cell& cell);

// Derives all other figures of the cells and the columns from those trials. The
// columns' means cover only `metric`, if that is set.
void Summarize(const std::string& metric, v1::Matrix& matrix);

}  // namespace benchwatch::survey

#endif  // CORE_SURVEY_CELL_H_
