#include "clients/cli/commands.h"
#include "clients/cli/input.h"
#include "clients/cli/local_history.h"
#include "clients/cli/policy_flag.h"
#include "clients/cli/selection.h"
#include "clients/cli/session.h"
#include "core/analysis/detect.h"
#include "core/model/packed_runs.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/policy/rules.h"
#include "core/policy/warnings.h"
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
            "saved runs is a history too.",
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
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    ASSIGN_OR_RETURN(options_.policy, policy_.Read());
    // Never freed: to take a long history apart would only delay the exit.
    static model::PackedRuns& history = *new model::PackedRuns;
    history = {};
    RETURN_IF_ERROR(
        ReadHistory(arguments, input_, session.console(), &history).status());
    RETURN_IF_ERROR(CheckBranch(history.headers(), selection_.branch));
    session.console().WarnOfEach(
        policy::FindIdleRules(options_.policy, history));
    session.console().ShowProgress("Looking for changes");
    v1::Detection detection =
        analysis::Detect(history, selection_.branch, options_);
    selection_.Apply(detection);
    if (detection.changes().empty()) RETURN_IF_ERROR(RequireChoice(history));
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
  absl::Status RequireChoice(const model::PackedRuns& runs) const {
    bool has_commit = false;
    for (int row = 0; row < runs.size() && !has_commit; ++row) {
      has_commit = runs.commit(row).starts_with(selection_.commit);
    }
    if (!has_commit) {
      return absl::NotFoundError("the history has no commit " +
                                 model::Quote(selection_.commit));
    }
    if (selection_.benchmark.empty() && selection_.environment.empty())
      return absl::OkStatus();
    google::protobuf::RepeatedPtrField<v1::Series> known;
    for (int row = 0; row < runs.size(); ++row) {
      runs.ForEachObservation(row, [&](const v1::Measurement& measurement,
                                       const model::Observation&) {
        v1::Series& series = *known.Add();
        model::CopySeriesIdentity(measurement, &series);
        series.set_environment(runs.header(row).environment());
        policy::ApplyRenames(options_.policy, &series);
      });
    }
    return selection_.RequireSeries(known);
  }

  formats::ReadOptions input_;
  analysis::DetectorOptions options_;
  PolicyFlag policy_;
  FindingSelection selection_;
};

}  // namespace

std::unique_ptr<Command> MakeDetectCommand() {
  return std::make_unique<DetectCommand>();
}

}  // namespace benchwatch::cli
