#include "clients/cli/commands.h"

namespace benchwatch::cli {
namespace {

class ApplyCommand : public Command {
 public:
  Manual Describe() const override {
    return {.name = "apply", .summary = "Not implemented", .usages = {""}};
  }
  void AddFlags(Flags& /*flags*/) override {}
  absl::StatusOr<ExitStatus> Run(const Arguments&, Session&) override {
    return absl::UnimplementedError("apply is not implemented");
  }
};

}  // namespace

std::unique_ptr<Command> MakeApplyCommand() {
  return std::make_unique<ApplyCommand>();
}

}  // namespace benchwatch::cli
