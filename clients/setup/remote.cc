#include "clients/setup/remote.h"

#include <array>

#include "absl/strings/str_cat.h"
#include "re2/re2.h"

namespace benchwatch::setup {

absl::StatusOr<Remote> FindRemote(const ci::Git& git) {
  const std::string url = git.Run({"remote", "get-url", "origin"}).value_or("");
  const std::string user = "(?:[^/]*@)?";
  const std::string host = R"((?:[\w.-]+|\[[\w:.]+\]))";
  const std::string path = R"(([\w.-]+(?:/[\w.-]+?)+?)(?:\.git)?/*)";
  const std::array starts = {
      absl::StrCat("https?://", user, "(", host, R"((?::\d+)?)/)"),
      absl::StrCat("(?:ssh|git)://", user, "(", host, R"()(?::\d+)?/)"),
      absl::StrCat(user, "(", host, "):/?")};
  for (const std::string& start : starts) {
    if (Remote remote;
        RE2::FullMatch(url, start + path, &remote.host, &remote.path)) {
      return remote;
    }
  }
  return absl::InvalidArgumentError(
      "this checkout's remote \"origin\" is not a repository on a forge\nAdd "
      "one with `git remote add origin URL`, or give --repository OWNER/NAME.");
}

}  // namespace benchwatch::setup
