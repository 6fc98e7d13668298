#include "core/report/matrix.h"

#include <algorithm>
#include <string>

#include "absl/time/clock.h"
#include "clients/cli/commands.h"
#include "clients/cli/flags/survey_input.h"
#include "clients/cli/keep_until_exit.h"
#include "clients/cli/session.h"
#include "clients/cli/submit/gate.h"
#include "core/report/survey_csv.h"
#include "core/survey/matrix.h"

namespace benchwatch::cli {
namespace {

class MatrixCommand : public Command {
 public:
  Manual Describe() const override {
    return {
        .name = "matrix",
        .summary = "Lay variants, branches or machines side by side",
        .usages = {"FILE... --by KEY", "--by KEY [--commit REV | --pr NUMBER]"},
        .description =
            "Without files it asks the server. Of a history it takes the "
            "default branch's newest measured commit, or each branch's or "
            "environment's own. It exits with 1 if a limit of the policy is "
            "broken.",
        .examples = {{"Compare the runtimes of one commit",
                      "matrix --by runtime --baseline mri"},
                     {"Compare the release branches with the default branch",
                      "matrix --by branch --branch 'release/*'"},
                     {"Fail a job on a limit, with no history",
                      "matrix osu.log --by variant --policy benchwatch.toml"}},
        .other_outputs = {Output::kMarkdown, Output::kCsv}};
  }

  void AddFlags(Flags& flags) override {
    flags.AddText("--by KEY",
                  "What the columns vary: branch, environment, file, or any "
                  "parameter or label. param:KEY and label:KEY say which.",
                  &options_.key);
    flags.AddText("--baseline VALUE",
                  "The column that the others are divided by. Else the default "
                  "branch, the first file, or the first by name.",
                  &options_.baseline);
    flags.AddSwitch("--all", "List every row.", &all_);
    flags.AddSwitch(
        "--advisory",
        "Report the same, but exit 0 on a broken limit or an outage.",
        &gate_.advisory);
    input_.AddFlags(flags);
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    const auto& made = KeepUntilExit<absl::StatusOr<v1::Matrix>>(
        input_.MakeMatrix(arguments, options_, session));
    if (!made.ok()) return gate_.Fail(made.status(), session);
    const v1::Matrix& matrix = *made;
    const report::SurveyView view = report::ViewMatrix(matrix, Style(session));
    PrintSurvey(
        matrix, view, [&] { return report::MatrixCsv(matrix); }, session);
    const bool broken =
        std::ranges::any_of(matrix.limits(), report::BreaksLimit);
    return broken && !gate_.advisory ? kExitRegression : kExitOk;
  }

 private:
  report::MatrixStyle Style(Session& session) const {
    // A log has no edge, but whoever reads it has one.
    constexpr int kLogWidth = 160;
    report::MatrixStyle style{.all = all_ || session.output() == Output::kCsv,
                              .now = absl::Now()};
    if (session.output() == Output::kText) {
      const int columns = session.console().terminal().columns;
      style.width = columns > 0 ? columns : kLogWidth;
    }
    return style;
  }

  SurveyInput input_;
  survey::MatrixOptions options_;
  bool all_ = false;
  Gate gate_;
};

}  // namespace

std::unique_ptr<Command> MakeMatrixCommand() {
  return std::make_unique<MatrixCommand>();
}

}  // namespace benchwatch::cli
