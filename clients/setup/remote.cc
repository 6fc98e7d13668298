#include "clients/setup/remote.h"

#include "re2/re2.h"

namespace benchwatch::setup {

absl::StatusOr<Remote> FindRemote(const ci::Git& git) {
  const std::string url = git.Run({"remote", "get-url", "origin"}).value_or("");
  const std::string user = "(?:[^/]*@)?";
  const std::string host = R"((?:[\w.-]+|\[[\w:.]+\]))";
  const std::string path = R"(([\w.-]+(?:/[\w.-]+?)+?)(?:\.git)?/*)";
  for (const std::string& start :
       {"https?://" + user + "(" + host + R"((?::\d+)?)/)",
        "(?:ssh|git)://" + user + "(" + host + R"()(?::\d+)?/)",
        user + "(" + host + "):/?"}) {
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
