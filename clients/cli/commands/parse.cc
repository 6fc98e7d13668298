#include "clients/cli/commands.h"
#include "clients/cli/files/input.h"
#include "clients/cli/session.h"
#include "core/model/status_macros.h"
#include "core/report/runs.h"

namespace benchwatch::cli {
namespace {

class ParseCommand : public Command {
 public:
  Manual Describe() const override {
    return {
        .name = "parse",
        .summary = "Show what is understood of result files",
        .usages = {"FILE..."},
        .description =
            "It needs no server. A file may be a folder, or - for standard "
            "input.",
        .examples = {
            {"Check a file before you submit it", "parse results.json"},
            {"Read a log of your own",
             R"(parse build.log --pattern '(?P<name>\S+) took (?P<value>\S+) (?P<unit>ms)')"}}};
  }

  void AddFlags(Flags& flags) override {
    flags.AddSwitch("--all", "List every row.", &all_);
    AddInputFlags(flags, &input_);
    AddNameFlag(flags, &input_);
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    input_.takes_profiles = true;
    ASSIGN_OR_RETURN(const v1::Results results,
                     ReadInputs(arguments, input_, session.console()));
    session.Answer(results, [&](report::Page& page) {
      report::RenderResults(results, all_, page);
    });
    return kExitOk;
  }

 private:
  formats::ReadOptions input_;
  bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeParseCommand() {
  return std::make_unique<ParseCommand>();
}

}  // namespace benchwatch::cli
