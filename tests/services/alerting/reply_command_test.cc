#include <string>

#include "services/alerting/replies/command.h"
#include "services/alerting/replies/event.h"
#include "tests/support/matchers.h"

namespace benchwatch::alerting {
namespace {

TEST(ReplyCommandTest, ItIsAnyLineInTheAuthorsOwnWords) {
  for (const char* comment :
       {"/benchwatch accept it is safer",
        "  /benchwatch  accept\tit is safer \r\nOK",
        "> Why?\n\n/benchwatch accept it is safer",
        "```\n/benchwatch accept no\n```\n/benchwatch accept it is safer",
        "<!-- a -->\n/benchwatch accept it is safer\n/benchwatch accept no"}) {
    const auto command = ParseReplyCommand(comment);
    ASSERT_TRUE(command) << comment;
    EXPECT_EQ(command->verb, "accept");
    EXPECT_EQ(command->reason, "it is safer");
  }
  EXPECT_EQ(ParseReplyCommand("/benchwatch")->verb, "");
  EXPECT_EQ(ParseReplyCommand("/benchwatch accept \r\nso")->reason, "");
}

TEST(ReplyCommandTest, AQuotationIsNone) {
  for (const char* comment :
       {"> /benchwatch accept so", "> Reply with\n/benchwatch accept so",
        "Write /benchwatch accept so", "`/benchwatch accept so`",
        "    /benchwatch accept so", "/benchwatcher accept so",
        "````\n```\n/benchwatch accept so", "~~~sh\n/benchwatch accept so\n~~~",
        ">>>\nHe wrote\n\n/benchwatch accept so\n>>>",
        "<!--\n/benchwatch accept so\n-->",
        "<BlockQuote>\n\n/benchwatch accept so\n</blockquote>",
        "<!-- benchwatch 1 2 -->\n\n/benchwatch accept so"}) {
    EXPECT_FALSE(ParseReplyCommand(comment)) << comment;
  }
}

TEST(CommentEventTest, OtherEventsAreIgnoredAndOtherTextsRefused) {
  const std::string deep =
      std::string(100'000, '[') + std::string(100'000, ']');
  for (const std::string& body :
       {std::string(R"({"zen": "ping"})"),
        std::string(R"({"issue": {"number": 1}, "comment": {"id": 2}})"),
        R"({"comment": {"id": )" + deep + "}}"}) {
    const auto event = ParseCommentEvent(runtime::Destination::kGitHub, body);
    ASSERT_TRUE(event.ok());
    EXPECT_FALSE(*event);
  }
  EXPECT_FALSE(
      ParseCommentEvent(runtime::Destination::kGitHub, "payload=%7B").ok());
}

}  // namespace
}  // namespace benchwatch::alerting
