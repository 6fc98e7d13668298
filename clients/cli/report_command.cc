#include "clients/cli/commands.h"

namespace benchwatch::cli {
namespace {

class ReportCommand : public Command {
 public:
  Manual Describe() const override {
    return {.name = "report", .summary = "Not implemented", .usages = {""}};
  }
  void AddFlags(Flags& /*flags*/) override {}
  absl::StatusOr<ExitStatus> Run(const Arguments&, Session&) override {
    return absl::UnimplementedError("report is not implemented");
  }
};

}  // namespace

std::unique_ptr<Command> MakeReportCommand() {
  return std::make_unique<ReportCommand>();
}

}  // namespace benchwatch::cli
