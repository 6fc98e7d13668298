#include "clients/cli/commands.h"
#include "clients/cli/input.h"
#include "clients/cli/session.h"
#include "core/analysis/compare.h"
#include "core/model/json.h"
#include "core/model/status_macros.h"

namespace benchwatch::cli {
namespace {

class CompareCommand : public Command {
 public:
  Manual Describe() const override {
    return {.name = "compare",
            .summary = "Judge a head against its base",
            .usages = {"FILE..."}};
  }

  void AddFlags(Flags& flags) override { AddInputFlags(flags, &input_); }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    if (arguments.size() != 2)
      return absl::InvalidArgumentError("name two files, BASE and HEAD");
    ASSIGN_OR_RETURN(const v1::Results base,
                     ReadInputs({arguments[0]}, input_, session.console()));
    ASSIGN_OR_RETURN(const v1::Results head,
                     ReadInputs({arguments[1]}, input_, session.console()));
    const v1::Comparison answer =
        analysis::CompareRuns(base.runs(), head.runs(), {});
    session.Answer(answer, [&](report::Page& page) {
      page.AddLine(model::ToJson(answer));
    });
    return answer.verdict() == v1::VERDICT_REGRESSION ||
                   answer.verdict() == v1::VERDICT_FAILED
               ? kExitRegression
               : kExitOk;
  }

 private:
  formats::ReadOptions input_;
};

}  // namespace

std::unique_ptr<Command> MakeCompareCommand() {
  return std::make_unique<CompareCommand>();
}

}  // namespace benchwatch::cli
