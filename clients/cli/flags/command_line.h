// Parsing the words of a command line, with CLI11. Only flags are declared to
// it, as it would split an argument such as "[a,b]" into a list. It offers no
// spelling suggestions, shell completion or wrapped help: see terminal/.
#ifndef CLIENTS_CLI_FLAGS_COMMAND_LINE_H_
#define CLIENTS_CLI_FLAGS_COMMAND_LINE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/flags/flags.h"

namespace benchwatch::cli {

// Stores the flags among `words`, and returns the other words with all that
// follow "--". With `stop_at_argument`, it returns the first word that is no
// flag and all after it, untouched.
absl::StatusOr<std::vector<std::string>> ParseFlags(
    const std::vector<std::string>& words, const Flags& flags,
    bool stop_at_argument);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_FLAGS_COMMAND_LINE_H_
