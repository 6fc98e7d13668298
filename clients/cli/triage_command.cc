#include "clients/cli/commands.h"

namespace benchwatch::cli {
namespace {

class TriageCommand : public Command {
 public:
  Manual Describe() const override {
    return {.name = "triage", .summary = "Not implemented", .usages = {""}};
  }
  void AddFlags(Flags& /*flags*/) override {}
  absl::StatusOr<ExitStatus> Run(const Arguments&, Session&) override {
    return absl::UnimplementedError("triage is not implemented");
  }
};

}  // namespace

std::unique_ptr<Command> MakeTriageCommand() {
  return std::make_unique<TriageCommand>();
}

}  // namespace benchwatch::cli
