// The text of --help.
#ifndef CLIENTS_CLI_TERMINAL_HELP_H_
#define CLIENTS_CLI_TERMINAL_HELP_H_

#include <string>

#include "clients/cli/commands.h"
#include "core/flags/flags.h"
#include "core/report/page.h"

namespace benchwatch::cli {

std::string ProgramHelp(const Commands& commands, const Flags& flags,
                        report::Terminal terminal);

std::string CommandHelp(const Manual& manual, const Flags& flags,
                        report::Terminal terminal);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_TERMINAL_HELP_H_
