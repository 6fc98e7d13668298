#include "clients/cli/commands.h"

namespace benchwatch::cli {

Commands MakeCommands() {
  Commands commands;
  commands.push_back(MakeSubmitCommand());
  commands.push_back(MakeRunCommand());
  commands.push_back(MakeCompareCommand());
  commands.push_back(MakeFindingsCommand());
  commands.push_back(MakeHistoryCommand());
  commands.push_back(MakeImportCommand());
  commands.push_back(MakeDetectCommand());
  commands.push_back(MakeParseCommand());
  commands.push_back(MakeRunsCommand());
  commands.push_back(MakeTasksCommand());
  return commands;
}

}  // namespace benchwatch::cli
