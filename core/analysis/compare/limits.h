// Budgets and ratio limits, which need no history.
#ifndef CORE_ANALYSIS_COMPARE_LIMITS_H_
#define CORE_ANALYSIS_COMPARE_LIMITS_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/policy.pb.h"
#include "core/model/history.h"

namespace benchwatch::analysis {

// The values of Row::method.
inline constexpr char kByBudget[] = "budget";
inline constexpr char kByRatio[] = "ratio";

// A row for each series that has a limit, worst first: a regression if it is
// past one, failed if it fails, unchanged if it keeps them, and inconclusive if
// a value is lacking. `runs` are normalised, and are taken as repeats of one
// commit in each environment.
std::vector<v1::Row> CheckLimits(const model::Runs& runs,
                                 const v1::Policy& policy);

// Checks the rows of one commit against their limits.
class LimitJudge {
 public:
  // `policy` must outlive this.
  explicit LimitJudge(const v1::Policy& policy) : policy_(policy) {}

  // Registers the series of `head` as variants that ratio limits can refer to.
  // The policy must already be applied to `head`.
  void AddVariants(const model::History& head);

  enum class Outcome { kNoLimit, kUnknown, kWithin, kPast };

  // Sets the row's budget. If its head is past a limit, that decides its
  // verdict, unless it has failed.
  Outcome Judge(v1::Row& row) const;

 private:
  Outcome JudgeRatio(const v1::Rule& rule, v1::Row& row) const;
  bool IsPromoted(const v1::Row& row) const;

  const v1::Policy& policy_;
  // By environment and SeriesKey.
  absl::flat_hash_map<std::pair<std::string, std::string>, double> levels_;
  // The same for the auxiliary series.
  absl::flat_hash_set<std::pair<std::string, std::string>> auxiliary_;
};

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_COMPARE_LIMITS_H_
