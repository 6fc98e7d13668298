#include "clients/ci/author.h"

#include "clients/ci/git.h"

namespace benchwatch::ci {

std::string FindAuthor(const Variables& variables) {
  const auto value = [&variables](const char* name) {
    const auto found = variables.find(name);
    return found == variables.end() ? "" : found->second;
  };
  // In a job, git's user is a robot's.
  for (const char* name :
       {"GITHUB_TRIGGERING_ACTOR", "GITHUB_ACTOR", "GITLAB_USER_LOGIN",
        "BUILDKITE_BUILD_CREATOR", "CIRCLE_USERNAME", "BUILD_REQUESTEDFOR"}) {
    if (!value(name).empty()) return value(name);
  }
  const std::string user =
      Git(".", variables).Run({"config", "user.name"}).value_or("");
  return user.empty() ? value("USER") : user;
}

}  // namespace benchwatch::ci
