#include "clients/cli/commands.h"

namespace benchwatch::cli {
namespace {

class TopCommand : public Command {
 public:
  Manual Describe() const override {
    return {.name = "top", .summary = "Not implemented", .usages = {""}};
  }
  void AddFlags(Flags& /*flags*/) override {}
  absl::StatusOr<ExitStatus> Run(const Arguments&, Session&) override {
    return absl::UnimplementedError("top is not implemented");
  }
};

}  // namespace

std::unique_ptr<Command> MakeTopCommand() {
  return std::make_unique<TopCommand>();
}

}  // namespace benchwatch::cli
