#include "core/report/forge_links.h"

#include <string>

#include "tests/support/matchers.h"

namespace benchwatch::report {
namespace {

constexpr char kOld[] = "0123456789abcdef0123456789abcdef01234567";
constexpr char kNew[] = "fedcba9";

TEST(ForgeLinksTest, GitHub) {
  const ForgeLinks links("github", "https://code.example/o/r/");
  EXPECT_EQ(links.Commit(kNew), "https://code.example/o/r/commit/fedcba9");
  EXPECT_EQ(links.Diff(kOld, kNew), "https://code.example/o/r/compare/" +
                                        std::string(kOld) + "...fedcba9");
  EXPECT_EQ(links.PullRequest(7), "https://code.example/o/r/pull/7");
  EXPECT_EQ(links.Bug("#12"), "https://code.example/o/r/issues/12");
}

TEST(ForgeLinksTest, GitLab) {
  const ForgeLinks links("gitlab", "https://code.example/a/b/r");
  EXPECT_EQ(links.Commit(kNew), "https://code.example/a/b/r/-/commit/fedcba9");
  EXPECT_EQ(links.Diff(kOld, kNew), "https://code.example/a/b/r/-/compare/" +
                                        std::string(kOld) + "...fedcba9");
  EXPECT_EQ(links.PullRequest(7),
            "https://code.example/a/b/r/-/merge_requests/7");
  EXPECT_EQ(links.Bug("12"), "https://code.example/a/b/r/-/issues/12");
}

TEST(ForgeLinksTest, Gitea) {
  const ForgeLinks links("gitea", "http://code.example:3000/git/o/r");
  EXPECT_EQ(links.Commit(kNew),
            "http://code.example:3000/git/o/r/commit/fedcba9");
  EXPECT_EQ(links.PullRequest(7), "http://code.example:3000/git/o/r/pulls/7");
}

TEST(ForgeLinksTest, OnlyHashesHavePages) {
  const ForgeLinks links("github", "https://github.com/o/r");
  for (const char* revision : {"", "1234", "../../../x", "build-1234567"}) {
    EXPECT_EQ(links.Commit(revision), "");
    EXPECT_EQ(links.Diff(revision, kNew), "");
  }
}

TEST(ForgeLinksTest, OnlyHttpBecomesALink) {
  for (const char* text :
       {"javascript:alert(1)", "JavaScript://x/%0aalert(1)", "data:text/html,x",
        "//x.example", "ftp://x.example", " https://x.example", "https://",
        "https:///x", "https://x.example/a b", "https://x.example/\n",
        "https://a.example\\@b.example", "https://x.example/\u202e", "X-12"}) {
    EXPECT_EQ(WebAddress(text), "") << text;
    EXPECT_EQ(ForgeLinks("github", "https://github.com/o/r").Bug(text), "");
    EXPECT_EQ(ForgeLinks("github", text).Commit(kNew), "");
  }
  EXPECT_EQ(WebAddress("HTTPS://ada:secret@x.example/a@b?c#d"),
            "https://x.example/a@b?c#d");
  EXPECT_EQ(ForgeLinks().Bug("12"), "");
  EXPECT_EQ(ForgeLinks().Bug("http://x.example/12"), "http://x.example/12");
}

TEST(ForgeLinksTest, ARunTellsItsRepository) {
  const auto pull_request = [](const char* name, const char* address) {
    v1::Run run;
    (*run.mutable_links())[name] = address;
    return ForgeLinks::OfRun(run).PullRequest(7);
  };
  EXPECT_EQ(
      pull_request("job", "https://github.com/o/r/actions/runs/9/attempts/2"),
      "https://github.com/o/r/pull/7");
  EXPECT_EQ(pull_request("job", "https://code.example/a/b/r/-/jobs/9"),
            "https://code.example/a/b/r/-/merge_requests/7");
  EXPECT_EQ(pull_request("job", "https://code.example/o/r/actions/runs/9"),
            "https://code.example/o/r/issues/7");
  EXPECT_EQ(pull_request("repository", "https://codeberg.org/o/r.git"),
            "https://codeberg.org/o/r/pulls/7");
  EXPECT_EQ(pull_request("job", "https://ci.example/job/bench/9/"), "");
}

TEST(ForgeLinksTest, ARemoteOnAKnownForgeHasAnAddress) {
  for (const char* remote :
       {"git@github.com:o/r.git", "ssh://git@github.com:22/o/r",
        "https://ada:secret@github.com/o/r.git/"}) {
    EXPECT_EQ(AddressOfRemote(remote), "https://github.com/o/r") << remote;
  }
  for (const char* remote : {"", "/srv/r.git", "git@code.example:o/r.git"})
    EXPECT_EQ(AddressOfRemote(remote), "") << remote;
}

}  // namespace
}  // namespace benchwatch::report
