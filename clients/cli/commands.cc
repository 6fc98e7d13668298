#include "clients/cli/commands.h"

namespace benchwatch::cli {

Commands MakeCommands() {
  Commands commands;
  commands.push_back(MakeCompareCommand());
  commands.push_back(MakeDetectCommand());
  commands.push_back(MakeParseCommand());
  return commands;
}

}  // namespace benchwatch::cli
