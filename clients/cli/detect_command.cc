#include "clients/cli/commands.h"
#include "clients/cli/input.h"
#include "clients/cli/session.h"
#include "core/analysis/findings.h"
#include "core/model/json.h"
#include "core/model/status_macros.h"

namespace benchwatch::cli {
namespace {

class DetectCommand : public Command {
 public:
  Manual Describe() const override {
    return {.name = "detect",
            .summary = "Find the changes in a history file",
            .usages = {"FILE..."}};
  }

  void AddFlags(Flags& flags) override { AddInputFlags(flags, &input_); }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    ASSIGN_OR_RETURN(const v1::Results results,
                     ReadHistory(arguments, input_, session.console()));
    const v1::Detection answer = analysis::Detect(results.runs(), "", {});
    session.Answer(answer, [&](report::Page& page) {
      page.AddLine(model::ToJson(answer));
    });
    return kExitOk;
  }

 private:
  formats::ReadOptions input_;
};

}  // namespace

std::unique_ptr<Command> MakeDetectCommand() {
  return std::make_unique<DetectCommand>();
}

}  // namespace benchwatch::cli
