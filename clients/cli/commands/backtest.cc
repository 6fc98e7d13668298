#include <cstddef>
#include <limits>
#include <memory>

#include "clients/cli/commands.h"
#include "clients/cli/files/input.h"
#include "clients/cli/flags/backtest_input.h"
#include "clients/cli/session.h"
#include "core/model/status_macros.h"
#include "core/report/backtest_view.h"

namespace benchwatch::cli {
namespace {

class BacktestCommand : public Command {
 public:
  Manual Describe() const override {
    return {
        .name = "backtest",
        .summary = "See how the gate would have judged past commits",
        .usages = {"FILE...", "[--branch NAME] [--environment NAME]"},
        .description =
            "It replays a history, and says how many unchanged commits would "
            "have been red, what size of slowdown each benchmark would show, "
            "and what a fixed threshold would have done. Each file or folder "
            "is a history of its own. Without any, it replays the server's "
            "project. `benchwatch report --backtest` draws the answer.",
        .examples = {
            {"Before you make the check required", "backtest"},
            {"Against the rule that you use today",
             "backtest history.csv --unit s --threshold 10%"},
            {"Several histories, each and pooled", "backtest a.csv b.csv"}}};
  }

  void AddFlags(Flags& flags) override {
    AddBacktestFlags(flags, &options_);
    flags.AddText("--branch NAME", "Instead of the default branch.",
                  &options_.branch);
    flags.AddText("--environment NAME", "Only this environment.",
                  &options_.environment);
    flags.AddNumber("--limit N", "How many benchmarks to list (20).", 1,
                    &limit_);
    flags.AddSwitch("--all", "List every benchmark.", &all_);
    files_.policy.AddTo(flags);
    AddInputFlags(flags, &files_.input);
    AddNameFlag(flags, &files_.input);
    AddRepoFlag(flags, &files_.repo);
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    ASSIGN_OR_RETURN(const v1::Backtest answer,
                     RunBacktest(arguments, files_, options_, session));
    session.Answer(answer, [&](report::Page& page) {
      report::RenderBacktest(
          answer, all_ ? std::numeric_limits<size_t>::max() : limit_, page);
    });
    return kExitOk;
  }

 private:
  backtest::Options options_;
  BacktestFiles files_;
  int limit_ = 20;
  bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeBacktestCommand() {
  return std::make_unique<BacktestCommand>();
}

}  // namespace benchwatch::cli
