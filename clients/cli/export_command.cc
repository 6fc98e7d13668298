#include "clients/cli/commands.h"

namespace benchwatch::cli {
namespace {

class ExportCommand : public Command {
 public:
  Manual Describe() const override {
    return {.name = "export", .summary = "Not implemented", .usages = {""}};
  }
  void AddFlags(Flags& /*flags*/) override {}
  absl::StatusOr<ExitStatus> Run(const Arguments&, Session&) override {
    return absl::UnimplementedError("export is not implemented");
  }
};

}  // namespace

std::unique_ptr<Command> MakeExportCommand() {
  return std::make_unique<ExportCommand>();
}

}  // namespace benchwatch::cli
