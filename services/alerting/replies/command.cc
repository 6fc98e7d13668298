#include "services/alerting/replies/command.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "re2/re2.h"
#include "services/alerting/own_comment.h"

namespace benchwatch::alerting {
namespace {

// Follows a comment's Markdown line by line.
class QuotationTracker {
 public:
  // Whether the line begins as the author's own text.
  bool Next(const std::string& line) {
    static const LazyRE2 kFence = {R"(^\s*(`{3,80}|~{3,80}|>>>\s*$))"};
    static const LazyRE2 kElement = {"(?i)<(!--|blockquote|pre|code)"};
    const absl::string_view text = absl::StripAsciiWhitespace(line);
    if (closing_) {
      if (RE2::PartialMatch(line, *closing_)) closing_.reset();
      return false;
    }
    // A quotation goes on to the end of its paragraph, even without its marks.
    if (text.empty()) in_quotation_ = false;
    std::string opening;
    if (RE2::PartialMatch(line, *kFence, &opening)) {
      absl::StripAsciiWhitespace(&opening);
      // ">>>" fences a quotation on GitLab.
      closing_.emplace(R"(^\s*)" + opening + R"(+\s*$)");
    } else if (absl::StartsWith(text, ">")) {
      in_quotation_ = true;
    } else if (RE2::PartialMatch(line, *kElement, &opening)) {
      closing_.emplace(opening == "!--" ? "-->" : "(?i)</" + opening);
      if (RE2::PartialMatch(line, *closing_)) closing_.reset();
    }
    return !in_quotation_;
  }

 private:
  // Matches the line that ends the present block. Unset outside one.
  std::optional<RE2> closing_;
  bool in_quotation_ = false;
};

}  // namespace

std::optional<ReplyCommand> ParseReplyCommand(absl::string_view comment) {
  if (!absl::StrContains(comment, kCommandPrefix) ||
      absl::StartsWith(comment, kOwnCommentStart)) {
    return std::nullopt;
  }
  // Four spaces would begin a code block.
  const RE2 pattern(std::string(" {0,3}") + kCommandPrefix +
                    R"((?:\s+(\S+)(?:\s+(.*?))?)?\s*)");
  QuotationTracker tracker;
  for (const absl::string_view each : absl::StrSplit(comment, '\n')) {
    const std::string line(each);
    ReplyCommand command;
    if (tracker.Next(line) &&
        RE2::FullMatch(line, pattern, &command.verb, &command.reason)) {
      return command;
    }
  }
  return std::nullopt;
}

}  // namespace benchwatch::alerting
