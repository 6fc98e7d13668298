#include "clients/cli/commands.h"

namespace benchwatch::cli {
namespace {

class MatrixCommand : public Command {
 public:
  Manual Describe() const override {
    return {.name = "matrix", .summary = "Not implemented", .usages = {""}};
  }
  void AddFlags(Flags& /*flags*/) override {}
  absl::StatusOr<ExitStatus> Run(const Arguments&, Session&) override {
    return absl::UnimplementedError("matrix is not implemented");
  }
};

}  // namespace

std::unique_ptr<Command> MakeMatrixCommand() {
  return std::make_unique<MatrixCommand>();
}

}  // namespace benchwatch::cli
