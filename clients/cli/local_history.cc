#include "clients/cli/local_history.h"

#include <set>

#include "absl/strings/str_cat.h"
#include "core/analysis/detect.h"
#include "core/model/text.h"
#include "core/policy/rules.h"
#include "core/report/words.h"

namespace benchwatch::cli {

absl::Status CheckBranch(const model::Runs& runs, const std::string& branch) {
  const std::string usual = analysis::DefaultBranchOf(runs);
  std::set<std::string> branches;
  for (const v1::Run& run : runs) {
    if (!model::EntersHistory(run)) continue;
    branches.insert(run.branch().empty() ? usual : run.branch());
  }
  const std::string& wanted = branch.empty() ? usual : branch;
  if (branches.contains(wanted)) return absl::OkStatus();
  if (branches.empty()) {
    return absl::InvalidArgumentError(
        "there is no history: every run is of a pull request or of a tree with "
        "uncommitted changes");
  }
  branches.erase("");
  return absl::InvalidArgumentError(absl::StrCat(
      "no run is of the branch ", model::Quote(wanted), "\n",
      branches.empty() ? "The runs name no branch, so leave out --branch."
                       : "Choose one with --branch: ",
      report::JoinWords({branches.begin(), branches.end()}, 20)));
}

v1::ListHistoriesResponse ListLocalHistories(const model::Runs& runs,
                                             const std::string& branch,
                                             const v1::Policy& policy,
                                             bool with_trials) {
  const std::string usual = analysis::DefaultBranchOf(runs);
  model::CommitGraph graph(usual);
  for (const v1::Run& run : runs) graph.AddRun(run);
  const model::Line line = graph.BranchLine(branch);
  v1::ListHistoriesResponse response;
  response.set_branch(branch.empty() ? usual : branch);
  response.set_order_approximate(line.approximate());
  for (const model::Timeline& timeline : model::MakeTimelines(line, runs)) {
    model::History history = model::HistoryFromRuns(timeline);
    policy::NameSeries(policy, &history);
    for (const model::SeriesHistory& series : history.series) {
      *response.add_series() =
          model::WithPoints(series, timeline, line, with_trials);
    }
  }
  return response;
}

}  // namespace benchwatch::cli
