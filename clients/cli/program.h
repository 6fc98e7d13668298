// The `benchwatch` program as a function.
#ifndef CLIENTS_CLI_PROGRAM_H_
#define CLIENTS_CLI_PROGRAM_H_

#include <string>
#include <vector>

namespace benchwatch::cli {

// Runs the command that `words` name, and returns the exit status.
int RunProgram(const std::vector<std::string>& words,
               const std::string& version);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_PROGRAM_H_
