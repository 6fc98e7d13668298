#include "clients/cli/commands.h"

namespace benchwatch::cli {
namespace {

class CompletionCommand : public Command {
 public:
  Manual Describe() const override {
    return {.name = "completion", .summary = "Not implemented", .usages = {""}};
  }
  void AddFlags(Flags& /*flags*/) override {}
  absl::StatusOr<ExitStatus> Run(const Arguments&, Session&) override {
    return absl::UnimplementedError("completion is not implemented");
  }
};

}  // namespace

std::unique_ptr<Command> MakeCompletionCommand() {
  return std::make_unique<CompletionCommand>();
}

}  // namespace benchwatch::cli
