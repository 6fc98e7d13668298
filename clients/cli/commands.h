// The list of commands.
#ifndef CLIENTS_CLI_COMMANDS_H_
#define CLIENTS_CLI_COMMANDS_H_

#include <memory>
#include <vector>

#include "clients/cli/command.h"

namespace benchwatch::cli {

using Commands = std::vector<std::unique_ptr<Command>>;

// In the order of the help.
Commands MakeCommands();

std::unique_ptr<Command> MakeAbCommand();
std::unique_ptr<Command> MakeApplyCommand();
std::unique_ptr<Command> MakeBacktestCommand();
std::unique_ptr<Command> MakeBindCommand();
std::unique_ptr<Command> MakeBisectCommand();
std::unique_ptr<Command> MakeCompareCommand();
std::unique_ptr<Command> MakeCompletionCommand();
std::unique_ptr<Command> MakeDeleteCommand();
std::unique_ptr<Command> MakeDetectCommand();
std::unique_ptr<Command> MakeDoctorCommand();
std::unique_ptr<Command> MakeExportCommand();
std::unique_ptr<Command> MakeFindingsCommand();
std::unique_ptr<Command> MakeHistoryCommand();
std::unique_ptr<Command> MakeImportCommand();
std::unique_ptr<Command> MakeInitCommand();
std::unique_ptr<Command> MakeMatrixCommand();
std::unique_ptr<Command> MakeParseCommand();
std::unique_ptr<Command> MakeRenameCommand();
std::unique_ptr<Command> MakeReportCommand();
std::unique_ptr<Command> MakeRunCommand();
std::unique_ptr<Command> MakeRunsCommand();
std::unique_ptr<Command> MakeSubmitCommand();
std::unique_ptr<Command> MakeTasksCommand();
std::unique_ptr<Command> MakeTokenCommand();
std::unique_ptr<Command> MakeTopCommand();
std::unique_ptr<Command> MakeTriageCommand();

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_COMMANDS_H_
