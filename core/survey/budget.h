// The fewest items to move out, so that the rest fit a time budget.
#ifndef CORE_SURVEY_BUDGET_H_
#define CORE_SURVEY_BUDGET_H_

#include <vector>

#include "benchwatch/v1/survey.pb.h"

namespace benchwatch::survey {

// The times of items that run on their own, but move out together.
using Bundle = std::vector<double>;

// The makespan on `jobs` workers under longest-processing-time-first (LPT)
// scheduling.
double ScheduleLength(std::vector<double> times, int jobs);

struct Moves {
  v1::BudgetPlan plan;
  // Indices of bundles.
  std::vector<int> bundles;
};

// `fixed` is time that no move saves. With one job, no fewer moves would do.
Moves PlanMoves(const std::vector<Bundle>& bundles, double fixed, double budget,
                int jobs);

}  // namespace benchwatch::survey

#endif  // CORE_SURVEY_BUDGET_H_
