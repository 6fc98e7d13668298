// One series of a paired comparison.
#ifndef CORE_ANALYSIS_COMPARE_PAIRED_ROW_H_
#define CORE_ANALYSIS_COMPARE_PAIRED_ROW_H_

#include <optional>
#include <vector>

#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/run.pb.h"
#include "core/stats/significance/sequential.h"

namespace benchwatch::analysis::paired {

struct TrialPair {
  const v1::Trial* base = nullptr;
  const v1::Trial* head = nullptr;
};

// They point into `measurement`.
void AppendTrialPairs(const v1::Measurement& measurement,
                      std::vector<TrialPair>& pairs);

// Gives `pairs` the trials of `other`, the same series under another name,
// wherever they have none of their own.
void FillSkippedTrials(const std::vector<TrialPair>& other,
                       std::vector<TrialPair>& pairs);

// The median size of one side's values. Unset if it has none.
std::optional<double> SizeOfSide(const std::vector<TrialPair>& pairs,
                                 const v1::Trial* TrialPair::* side);

// Fills in all of `row` but the fields that name its series, which it reads.
// True if more pairs are not needed.
bool JudgeTrialPairs(const std::vector<TrialPair>& pairs,
                     const stats::SequentialLimits& limits, v1::Row& row);

// Lists the values that count in the sides of `row`.
void AddPairedValues(const std::vector<TrialPair>& pairs, v1::Row& row);

// Whether it ended as a shell does when its command is not found or is not
// executable.
bool NeverStarted(const v1::Trial& trial);

}  // namespace benchwatch::analysis::paired

#endif  // CORE_ANALYSIS_COMPARE_PAIRED_ROW_H_
