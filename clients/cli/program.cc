#include "clients/cli/program.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "api/client/errors.h"
#include "clients/cli/commands.h"
#include "clients/cli/flags/command_line.h"
#include "clients/cli/session.h"
#include "clients/cli/terminal/help.h"
#include "clients/cli/terminal/spelling.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "grpc/support/log.h"

namespace benchwatch::cli {
namespace {

absl::Status WithNextStep(const absl::Status& status) {
  if (model::ReasonOf(status) != client::kUnreachable) return status;
  return client::WithAdvice(
      status,
      "Start a server with `benchwatchd`, or name the right one with --server "
      "HOST:PORT or BENCHWATCH_SERVER.");
}

class Program {
 public:
  Program(const std::string& version, Session& session)
      : version_(version), session_(session) {}

  absl::StatusOr<ExitStatus> Run(std::vector<std::string> words) {
    std::replace(words.begin(), std::ranges::find(words, "--"),
                 std::string("-h"), std::string("--help"));
    Flags flags;
    AddCommonFlags(flags);
    ASSIGN_OR_RETURN(words, Parse(words, flags, /*stop_at_argument=*/true));
    if (!words.empty() && words.front() == "help") {
      wants_help_ = true;
      words.erase(words.begin());
    }
    if (wants_version_) return PrintVersion();
    if (words.empty()) {
      const std::string help =
          ProgramHelp(commands_, flags, session_.console().terminal());
      if (wants_help_) return Print(help);
      session_.console().PrintToStderr(help);
      return kExitBadInput;
    }
    ASSIGN_OR_RETURN(Command* const command, FindCommand(words.front()));
    return RunCommand(*command, {words.begin() + 1, words.end()});
  }

 private:
  void AddCommonFlags(Flags& flags) {
    flags.StartGroup("For every command");
    session_.AddFlags(flags);
    flags.AddSwitch("--help", "Show this help.", &wants_help_);
    flags.AddSwitch("--version", "Show the version.", &wants_version_);
  }

  absl::StatusOr<Arguments> Parse(const std::vector<std::string>& words,
                                  const Flags& flags, bool stop_at_argument) {
    absl::StatusOr<Arguments> rest = ParseFlags(words, flags, stop_at_argument);
    if (rest.ok()) return rest;
    return client::WithAdvice(rest.status(),
                              absl::StrCat("See `", invocation_, " --help`."));
  }

  absl::StatusOr<Command*> FindCommand(const std::string& name) {
    std::vector<std::string> names;
    for (const auto& command : commands_) {
      names.push_back(command->Describe().name);
      if (names.back() == name) return command.get();
    }
    return absl::InvalidArgumentError(absl::StrCat(
        "unknown command ", model::Quote(name), SuggestSpelling(name, names),
        "\nSee `benchwatch --help`."));
  }

  absl::StatusOr<ExitStatus> RunCommand(Command& command,
                                        const std::vector<std::string>& words) {
    const Manual manual = command.Describe();
    absl::StrAppend(&invocation_, " ", manual.name);
    Flags flags;
    command.AddFlags(flags);
    AddCommonFlags(flags);
    ASSIGN_OR_RETURN(const Arguments arguments,
                     Parse(words, flags, /*stop_at_argument=*/false));
    if (wants_version_) return PrintVersion();
    if (wants_help_) {
      return Print(CommandHelp(manual, flags, session_.console().terminal()));
    }
    if (session_.output() > Output::kJson &&
        std::ranges::count(manual.other_outputs, session_.output()) == 0) {
      return absl::InvalidArgumentError(
          absl::StrCat("`", invocation_, "` does not print ",
                       session_.output() == Output::kCsv ? "CSV" : "Markdown",
                       "\nUse --output text or --output json."));
    }
    return command.Run(arguments, session_);
  }

  ExitStatus PrintVersion() {
    return Print(absl::StrCat("benchwatch ", version_, "\n"));
  }

  ExitStatus Print(const std::string& text) {
    session_.console().Print(text);
    return kExitOk;
  }

  const std::string& version_;
  Session& session_;
  const Commands commands_ = MakeCommands();
  std::string invocation_ = "benchwatch";
  bool wants_help_ = false;
  bool wants_version_ = false;
};

}  // namespace

int RunProgram(const std::vector<std::string>& words,
               const std::string& version) {
  // gRPC's own lines would bury the error that says the same more clearly.
  if (GetVariable("GRPC_VERBOSITY").empty()) {
    gpr_set_log_function([](gpr_log_func_args* /*entry*/) {});
  }
  Session session;
  absl::StatusOr<ExitStatus> result = Program(version, session).Run(words);
  if (result.ok() && !session.console().printed_all()) {
    result = absl::DataLossError(
        "could not write to standard output\nCheck that the disk has room, and "
        "that the pipe is still open.");
  }
  if (result.ok()) return *result;
  session.console().PrintError(WithNextStep(result.status()).message());
  return client::IsServerFailure(result.status()) ? kExitServer : kExitBadInput;
}

}  // namespace benchwatch::cli
