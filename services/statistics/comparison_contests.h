// Loads both sides of a comparison, environment by environment.
#ifndef SERVICES_STATISTICS_COMPARISON_CONTESTS_H_
#define SERVICES_STATISTICS_COMPARISON_CONTESTS_H_

#include <deque>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/policy.pb.h"
#include "core/analysis/compare.h"
#include "services/statistics/comparison_head.h"
#include "storage/database.h"
#include "storage/line_reader.h"
#include "storage/projects.h"

namespace benchwatch::statistics {

// All arguments must outlive it, and it the contests, which point into it.
class ContestLoader {
 public:
  // An empty `base_revision` means the head's own base.
  ContestLoader(storage::Transaction& transaction,
                const storage::Project& project, storage::LineReader& lines,
                const v1::Policy& policy, std::string base_revision);

  // With the policy applied.
  absl::StatusOr<std::vector<analysis::Contest>> Load(const Head& head);

  // The base of `run`, measured or not, and its ancestors.
  absl::StatusOr<storage::LazyLine> BaseLine(const v1::Run& run) const;

  // For the report.
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  using RunList = std::vector<const v1::Run*>;

  absl::StatusOr<analysis::Contest> LoadContest(RunList runs, bool paired,
                                                const Head& head);
  absl::Status LoadBaseline(const v1::Run& run, analysis::Contest& contest);
  absl::StatusOr<analysis::ContestLines> LoadLines(
      const v1::Run& run, const analysis::Contest& contest) const;
  absl::Status LoadOtherPullRequests(const v1::Run& run,
                                     analysis::Contest& contest);
  absl::StatusOr<model::History> LoadRepeats(RunList runs, int sampled_commits);
  // Gives the runs from `first_commit` on their measurements: all with `all`,
  // else those in which a series failed more than once, perhaps in two ways.
  absl::Status LoadTrials(model::History& history, int first_commit, bool all);

  storage::Transaction& transaction_;
  const storage::Project& project_;
  storage::LineReader& lines_;
  const v1::Policy& policy_;
  const std::string base_revision_;
  std::deque<v1::Run> held_runs_;
  std::deque<model::Runs> baseline_runs_;
  std::vector<std::string> notes_;
};

}  // namespace benchwatch::statistics

#endif  // SERVICES_STATISTICS_COMPARISON_CONTESTS_H_
