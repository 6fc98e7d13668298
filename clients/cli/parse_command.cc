#include "clients/cli/commands.h"
#include "clients/cli/input.h"
#include "clients/cli/session.h"
#include "core/model/json.h"
#include "core/model/status_macros.h"

namespace benchwatch::cli {
namespace {

class ParseCommand : public Command {
 public:
  Manual Describe() const override {
    return {.name = "parse",
            .summary = "Show what is understood of result files",
            .usages = {"FILE..."}};
  }

  void AddFlags(Flags& flags) override { AddInputFlags(flags, &input_); }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    ASSIGN_OR_RETURN(const v1::Results answer,
                     ReadInputs(arguments, input_, session.console()));
    session.Answer(answer, [&](report::Page& page) {
      page.AddLine(model::ToJson(answer));
    });
    return kExitOk;
  }

 private:
  formats::ReadOptions input_;
};

}  // namespace

std::unique_ptr<Command> MakeParseCommand() {
  return std::make_unique<ParseCommand>();
}

}  // namespace benchwatch::cli
