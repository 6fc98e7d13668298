#include "clients/cli/commands.h"

namespace benchwatch::cli {
namespace {

class BisectCommand : public Command {
 public:
  Manual Describe() const override {
    return {.name = "bisect", .summary = "Not implemented", .usages = {""}};
  }
  void AddFlags(Flags& /*flags*/) override {}
  absl::StatusOr<ExitStatus> Run(const Arguments&, Session&) override {
    return absl::UnimplementedError("bisect is not implemented");
  }
};

}  // namespace

std::unique_ptr<Command> MakeBisectCommand() {
  return std::make_unique<BisectCommand>();
}

}  // namespace benchwatch::cli
