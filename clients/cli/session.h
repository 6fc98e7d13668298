// What every command has: the console, the common flags, and the server.
#ifndef CLIENTS_CLI_SESSION_H_
#define CLIENTS_CLI_SESSION_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "api/client/options.h"
#include "clients/cli/command.h"
#include "clients/cli/terminal/console.h"
#include "core/flags/flags.h"
#include "core/model/shell_word.h"
#include "core/report/page.h"

namespace google::protobuf {
class Message;
}  // namespace google::protobuf

namespace benchwatch::client {
class Client;
}  // namespace benchwatch::client

namespace benchwatch::cli {

class Session {
 public:
  // A person waits for most commands; those that store results wait longer.
  static constexpr absl::Duration kQueryRetries = absl::Seconds(1);

  void AddFlags(Flags& flags);

  Console& console() { return console_; }
  Output output() const { return output_; }

  // Prints a command's answer: `message` as JSON, or else what `render` adds.
  void Answer(const google::protobuf::Message& message,
              absl::FunctionRef<void(report::Page&)> render);

  // Says what was done: in the answer if that is text, else on standard error.
  void Say(const report::Text& sentence);

  // True if a flag or a variable names a project.
  bool NamesProject() const;
  // True if a flag or a variable names a server or a project.
  bool NamesServer() const;

  // For a command whose arguments name the project. It overrides --project.
  void SetProject(const std::string& project) { project_ = project; }

  // What the flags and the variables say.
  client::Options ClientOptions(absl::Duration retry_for = kQueryRetries);

  // A client for the server and the project. It connects at its first call.
  absl::StatusOr<client::Client> Connect(
      absl::Duration retry_for = kQueryRetries);

  // The flags that make another command reach the same project, after a space.
  std::string ServerFlags() const;

 private:
  Console console_;
  Output output_ = Output::kText;
  std::string server_;
  std::string project_;
  std::string ca_file_;
};

using model::ShellWord;

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_SESSION_H_
