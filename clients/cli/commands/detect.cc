#include "core/query/detect.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "clients/cli/commands.h"
#include "clients/cli/files/input.h"
#include "clients/cli/flags/policy_flag.h"
#include "clients/cli/flags/selection.h"
#include "clients/cli/keep_until_exit.h"
#include "clients/cli/session.h"
#include "core/model/packed_runs.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/policy/warnings.h"
#include "core/query/file_store.h"
#include "core/query/histories.h"
#include "core/report/findings.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::cli {
namespace {

class DetectCommand : public Command {
 public:
  Manual Describe() const override {
    return {
        .name = "detect",
        .summary = "Find the changes in a history file",
        .usages = {"FILE..."},
        .description =
            "It needs no server, and finds what a server would. A folder of "
            "saved runs, or of a report for each commit, is a history too.",
        .examples = {{"A CSV with a commit column and one column a benchmark",
                      "detect history.csv --unit s"},
                     {"All that changed at one commit",
                      "detect saved-runs/ --commit 3fa9c1d"}}};
  }

  void AddFlags(Flags& flags) override {
    flags.AddPercentage("--min-change PERCENT",
                        "The smallest change of interest (2%).",
                        &options_.min_change);
    policy_.AddTo(flags);
    selection_.AddFlags(flags);
    AddInputFlags(flags, &input_);
    AddNameFlag(flags, &input_);
    AddRepoFlag(flags, &repo_);
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    ASSIGN_OR_RETURN(const v1::Policy rules, policy_.Read());
    model::PackedRuns history;
    RETURN_IF_ERROR(
        ReadHistory(arguments, input_, session.console(), repo_, &history)
            .status());
    auto& store = KeepUntilExit<query::FileStore>(std::move(history), rules);
    RETURN_IF_ERROR(store.index().RequireBranch(selection_.branch));
    if (policy_.given()) {
      session.console().WarnOfEach(
          policy::FindUnusedRules(rules, store.index().ReportedSeries()));
    }
    session.console().ShowProgress("Looking for changes");
    ASSIGN_OR_RETURN(v1::Detection detection,
                     query::Detect(store, selection_.branch, options_));
    selection_.Apply(detection);
    if (detection.changes().empty()) RETURN_IF_ERROR(RequireChoice(store));
    session.Answer(detection, [&](report::Page& page) {
      const std::string scope = report::JoinFacts(
          {selection_.branch,
           report::FormatCount(detection.series_count(), "series", "series"),
           report::FormatCount(detection.commit_count(), "commit")});
      report::RenderFindings(detection, selection_.Style(scope), page);
    });
    return kExitOk;
  }

 private:
  absl::Status RequireChoice(query::RunStore& store) const {
    if (std::ranges::none_of(
            store.index().runs(), [&](const query::RunEntry& run) {
              return absl::StartsWith(run.commit, selection_.commit);
            })) {
      return absl::NotFoundError(
          "the history has no commit " + model::Quote(selection_.commit) +
          "\nName a commit that has results, or leave --commit out.");
    }
    if (selection_.benchmark.empty() && selection_.environment.empty())
      return absl::OkStatus();
    v1::ListHistoriesRequest request;
    request.set_branch(selection_.branch);
    v1::ListHistoriesResponse known;
    RETURN_IF_ERROR(
        query::ListHistories(store, request, {.point_limit = 1}, known)
            .status());
    return selection_.RequireSeries(known.series());
  }

  formats::ReadOptions input_;
  std::string repo_;
  query::DetectOptions options_;
  PolicyFlag policy_;
  FindingSelection selection_;
};

}  // namespace

std::unique_ptr<Command> MakeDetectCommand() {
  return std::make_unique<DetectCommand>();
}

}  // namespace benchwatch::cli
