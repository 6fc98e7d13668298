// What a comment on a pull request asks of the server.
#ifndef SERVICES_ALERTING_REPLIES_COMMAND_H_
#define SERVICES_ALERTING_REPLIES_COMMAND_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"

namespace benchwatch::alerting {

inline constexpr char kCommandPrefix[] = "/benchwatch";

// The line "/benchwatch VERB REASON".
struct ReplyCommand {
  // Either may be empty.
  std::string verb;
  std::string reason;
};

// The first such line that is the author's own word: not in a quotation, a code
// block or a hidden comment. The server's own comments have none.
std::optional<ReplyCommand> ParseReplyCommand(absl::string_view comment);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_REPLIES_COMMAND_H_
