#include "core/html/references.h"

#include <string>

#include "core/html/pages/run_page.h"
#include "tests/core/html/drawing.h"
#include "tests/support/matchers.h"

namespace benchwatch::html {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

Site SiteOnGitHub() {
  Site site{.project = "p", .served = true};
  site.forge = report::ForgeLinks("github", "https://github.com/o/r");
  site.commits["aaaaaaa"];
  site.commits["bbbbbbb"] = test::FromText<v1::Commit>(
      R"(revision: "bbbbbbb" subject: "Use <b>" author: "Ada")");
  return site;
}

TEST(ReferencesTest, ACommitLeadsToTheForgeOrElseToItsOwnPage) {
  Site site = SiteOnGitHub();
  EXPECT_THAT(
      CommitWithSubject(site, "bbbbbbb").markup(),
      testing::AllOf(HasSubstr("\"https://github.com/o/r/commit/bbbbbbb\""),
                     HasSubstr("</a> Use &lt;b&gt;"), HasSubstr("Ada</span>")));
  site.forge = {};
  EXPECT_THAT(CommitLink(site, "bbbbbbb").markup(),
              HasSubstr("\"commits?project=p&amp;head=bbbbbbb\""));
  site.served = false;
  EXPECT_EQ(CommitLink(site, "aaaaaaa").markup(), "<code>aaaaaaa</code>");
}

TEST(ReferencesTest, ARangeSaysWhatItLeavesOut) {
  Site site = SiteOnGitHub();
  site.ranges[{"aaaaaaa", "bbbbbbb"}] = test::FromText<v1::CommitRange>(
      R"(commits { revision: "bbbbbbb" } commit_count: 3 incomplete: true)");
  const std::string list = CommitList(site, "aaaaaaa", "bbbbbbb").markup();
  EXPECT_THAT(list, HasSubstr("Not shown: 2 more commits"));
  EXPECT_THAT(list, HasSubstr("which no run has described"));
  EXPECT_THAT(list,
              HasSubstr("/compare/aaaaaaa...bbbbbbb\">See the diff on GitHub"));
}

TEST(ReferencesTest, ASentenceLinksWhatItMentions) {
  Site site = SiteOnGitHub();
  site.commits["3"];
  const std::string sentence =
      LinkMentions(
          site,
          "3 runs (aaaaaaa..bbbbbbb), pull request 7, incident 2, run "
          "5, #9 and http://x.example/a. Not javascript://x or ccccccc.")
          .markup();
  for (const char* address :
       {"/compare/aaaaaaa...bbbbbbb\"", "/pull/7\"",
        "incident?project=p&amp;id=2\"", "run?project=p&amp;id=5\"",
        "/issues/9\"", "\"http://x.example/a\""}) {
    EXPECT_THAT(sentence, HasSubstr(address));
  }
  EXPECT_EQ(Occurrences(sentence, "<a "), 6);
}

TEST(RunPageTest, ShowsWhereAndHowItRanWithFailuresFirst) {
  const auto run = test::FromText<v1::Run>(R"(
      id: 5 commit: "bbbbbbb" environment: "lab" job: "bench"
      hardware { cpu_model: "Z80" } pull_request { number: 7 }
      links { key: "job" value: "https://ci.example/9" }
      links { key: "odd" value: "javascript:x" }
      measurements { benchmark: "copy/16" value: 1 }
      measurements { benchmark: "copy/2" value: 1 }
      measurements { benchmark: "link" status: STATUS_FAILED })");
  const std::string page = RunPage(SiteOnGitHub(), run, "");
  for (const char* part : {">lab<", ">Z80<", "\"https://ci.example/9\">bench<",
                           "/pull/7\"", "/commit/bbbbbbb\""}) {
    EXPECT_THAT(page, HasSubstr(part));
  }
  EXPECT_THAT(page, Not(HasSubstr("\"javascript")));
  EXPECT_LT(page.rfind(">link</a>"), page.find(">copy/2</a>"));
  EXPECT_LT(page.find(">copy/2</a>"), page.find(">copy/16</a>"));
  EXPECT_THAT(RunPage(SiteOnGitHub(), run, "16 COPY"),
              Not(HasSubstr("copy/2<")));
}

TEST(EscapesTest, ControlCharactersShowInAttributesButFormsKeepThem) {
  EXPECT_EQ(
      EmptyTag("input", {{"title", "a\u202e\x1b"}, {"value", "\t"}}).markup(),
      "<input title=\"a\\u202e\\x1b\" value=\"\t\"/>");
}

}  // namespace
}  // namespace benchwatch::html
