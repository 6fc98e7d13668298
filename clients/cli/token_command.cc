#include "clients/cli/commands.h"

namespace benchwatch::cli {
namespace {

class TokenCommand : public Command {
 public:
  Manual Describe() const override {
    return {.name = "token", .summary = "Not implemented", .usages = {""}};
  }
  void AddFlags(Flags& /*flags*/) override {}
  absl::StatusOr<ExitStatus> Run(const Arguments&, Session&) override {
    return absl::UnimplementedError("token is not implemented");
  }
};

}  // namespace

std::unique_ptr<Command> MakeTokenCommand() {
  return std::make_unique<TokenCommand>();
}

}  // namespace benchwatch::cli
