// What a command is. To add one, write commands/NAME.cc and list it in
// commands.h and commands.cc.
#ifndef CLIENTS_CLI_COMMAND_H_
#define CLIENTS_CLI_COMMAND_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/flags/flags.h"

namespace benchwatch::cli {

class Session;

enum ExitStatus {
  kExitOk = 0,
  kExitRegression = 1,
  kExitBadInput = 2,
  kExitServer = 3,
};

enum class Output { kText, kJson, kMarkdown, kCsv };

// The words that are not flags, and all words after "--".
using Arguments = std::vector<std::string>;

struct Manual {
  struct Example {
    std::string purpose;
    // What follows "benchwatch ".
    std::string words;
  };

  std::string name;
  // One line for the list of commands.
  std::string summary;
  // What may follow the name, such as "FILE...".
  std::vector<std::string> usages;
  std::string description;
  std::vector<Example> examples;
  // What it can print beside text and JSON.
  std::vector<Output> other_outputs;
};

class Command {
 public:
  virtual ~Command() = default;

  virtual Manual Describe() const = 0;
  virtual void AddFlags(Flags& flags) = 0;
  // An error is printed, and exits with kExitServer if the server could not be
  // reached or refused, else with kExitBadInput.
  virtual absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                         Session& session) = 0;
};

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_COMMAND_H_
