// Scripts with which shells complete a command line.
#ifndef CLIENTS_CLI_TERMINAL_COMPLETION_H_
#define CLIENTS_CLI_TERMINAL_COMPLETION_H_

#include <string>
#include <vector>

#include "core/flags/flags.h"

namespace benchwatch::cli {

struct CompletionSpec {
  struct Entry {
    std::string name;
    std::string summary;
    // The fixed words that may come first, such as "create" after "token".
    std::vector<std::string> verbs;
    std::vector<Flag> flags;
  };

  std::vector<Entry> commands;
  std::vector<Flag> common_flags;
};

std::string BashCompletion(const CompletionSpec& spec);
std::string ZshCompletion(const CompletionSpec& spec);
std::string FishCompletion(const CompletionSpec& spec);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_TERMINAL_COMPLETION_H_
