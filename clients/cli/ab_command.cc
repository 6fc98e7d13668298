#include "clients/cli/commands.h"

namespace benchwatch::cli {
namespace {

class AbCommand : public Command {
 public:
  Manual Describe() const override {
    return {.name = "ab", .summary = "Not implemented", .usages = {""}};
  }
  void AddFlags(Flags& /*flags*/) override {}
  absl::StatusOr<ExitStatus> Run(const Arguments&, Session&) override {
    return absl::UnimplementedError("ab is not implemented");
  }
};

}  // namespace

std::unique_ptr<Command> MakeAbCommand() {
  return std::make_unique<AbCommand>();
}

}  // namespace benchwatch::cli
