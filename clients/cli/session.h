// What every command has: the console, the common flags, and the server.
#ifndef CLIENTS_CLI_SESSION_H_
#define CLIENTS_CLI_SESSION_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "clients/cli/console.h"
#include "clients/cli/flags.h"
#include "core/report/page.h"
#include "google/protobuf/message.h"

namespace benchwatch::cli {

enum class Output { kText, kJson };

class Session {
 public:
  void AddFlags(Flags& flags);

  Console& console() { return console_; }
  Output output() const { return output_; }

  // Prints a command's answer: `message` as JSON, or else what `render` adds.
  void Answer(const google::protobuf::Message& message,
              absl::FunctionRef<void(report::Page&)> render);

 private:
  Console console_;
  Output output_ = Output::kText;
  std::string server_;
  std::string project_;
};

absl::Status WithAdvice(const absl::Status& status, absl::string_view advice);
bool IsServerFailure(const absl::Status& status);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_SESSION_H_
