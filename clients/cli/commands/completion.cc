#include "clients/cli/terminal/completion.h"

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "clients/cli/commands.h"
#include "clients/cli/session.h"

namespace benchwatch::cli {
namespace {

// The words in lower case that usages start with, as in "public | private".
std::vector<std::string> VerbsOfUsages(const std::vector<std::string>& usages) {
  std::vector<std::string> verbs;
  for (const std::string& usage : usages) {
    for (const absl::string_view word :
         absl::StrSplit(usage, absl::ByAnyChar(" |[]()"), absl::SkipEmpty())) {
      if (!absl::ascii_islower(word.front())) break;
      if (std::ranges::count(verbs, word) == 0) verbs.emplace_back(word);
    }
  }
  return verbs;
}

// The flags in it only describe: what they would store into is gone.
CompletionSpec MakeCompletionSpec(Session& session) {
  CompletionSpec spec;
  for (const auto& command : MakeCommands()) {
    const Manual manual = command->Describe();
    Flags flags;
    command->AddFlags(flags);
    spec.commands.push_back({manual.name, manual.summary,
                             VerbsOfUsages(manual.usages), flags.list()});
  }
  Flags common;
  session.AddFlags(common);
  spec.common_flags = common.list();
  spec.common_flags.push_back({.name = "--help", .help = "Show help."});
  spec.common_flags.push_back(
      {.name = "--version", .help = "Show the version."});
  return spec;
}

class CompletionCommand : public Command {
 public:
  Manual Describe() const override {
    return {
        .name = "completion",
        .summary = "Print a shell's completion script",
        .usages = {"bash | zsh | fish"},
        .description =
            "The Debian package and `cmake --install` put these scripts in "
            "place already.",
        .examples = {{"For your own bash, in a folder that exists",
                      "completion bash > "
                      "~/.local/share/bash-completion/completions/benchwatch"},
                     {"For the running fish", "completion fish | source"}}};
  }

  void AddFlags(Flags& /*flags*/) override {}

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    const std::string shell = arguments.size() == 1 ? arguments.front() : "";
    const auto write = shell == "bash"   ? BashCompletion
                       : shell == "zsh"  ? ZshCompletion
                       : shell == "fish" ? FishCompletion
                                         : nullptr;
    if (write == nullptr)
      return absl::InvalidArgumentError("name one shell: bash, zsh or fish");
    session.console().Print(write(MakeCompletionSpec(session)));
    return kExitOk;
  }
};

}  // namespace

std::unique_ptr<Command> MakeCompletionCommand() {
  return std::make_unique<CompletionCommand>();
}

}  // namespace benchwatch::cli
