#include "clients/cli/commands.h"

namespace benchwatch::cli {

Commands MakeCommands() {
  Commands commands;
  commands.push_back(MakeSubmitCommand());
  commands.push_back(MakeRunCommand());
  commands.push_back(MakeCompareCommand());
  commands.push_back(MakeFindingsCommand());
  commands.push_back(MakeHistoryCommand());
  commands.push_back(MakeTopCommand());
  commands.push_back(MakeMatrixCommand());
  commands.push_back(MakeReportCommand());
  commands.push_back(MakeAbCommand());
  commands.push_back(MakeBisectCommand());
  commands.push_back(MakeTriageCommand());
  commands.push_back(MakeApplyCommand());
  commands.push_back(MakeImportCommand());
  commands.push_back(MakeExportCommand());
  commands.push_back(MakeDetectCommand());
  commands.push_back(MakeBacktestCommand());
  commands.push_back(MakeParseCommand());
  commands.push_back(MakeRunsCommand());
  commands.push_back(MakeDeleteCommand());
  commands.push_back(MakeRenameCommand());
  commands.push_back(MakeInitCommand());
  commands.push_back(MakeDoctorCommand());
  commands.push_back(MakeTasksCommand());
  commands.push_back(MakeTokenCommand());
  commands.push_back(MakeBindCommand());
  commands.push_back(MakeCompletionCommand());
  return commands;
}

}  // namespace benchwatch::cli
