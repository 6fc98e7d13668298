// The addresses of a repository's pages on GitHub, GitLab and Gitea.
#ifndef CORE_REPORT_FORGE_LINKS_H_
#define CORE_REPORT_FORGE_LINKS_H_

#include <string>

#include "absl/strings/string_view.h"
#include "benchwatch/v1/run.pb.h"
#include "core/model/history.h"

namespace benchwatch::report {

// `text` if it is one HTTP or HTTPS address, without any user name or password.
// Else empty. Nothing that a user wrote may become a link in any other way.
std::string WebAddress(absl::string_view text);

// The page of the CI job that made the run. May be empty.
std::string JobAddress(const v1::Run& run);

// The front page of a git remote, such as "git@github.com:owner/name.git".
// Empty unless its host's name says that it is one of the three forges.
std::string AddressOfRemote(absl::string_view remote);

// Each address is HTTP or HTTPS, and is empty where there is no such page.
class ForgeLinks {
 public:
  // Of no repository.
  ForgeLinks() = default;
  // `forge` is "github", "gitlab" or "gitea". If it is empty, the host's name
  // decides, and failing that the addresses are those that work on both GitHub
  // and Gitea. `url` is the repository's front page.
  ForgeLinks(absl::string_view forge, absl::string_view url);

  // A run tells by its link "repository", or by the address of its job on
  // GitHub Actions, Gitea Actions or GitLab CI.
  static ForgeLinks OfRun(const v1::Run& run);
  // From the first that tells.
  static ForgeLinks OfRuns(const model::Runs& runs);

  bool empty() const { return url_.empty(); }
  const std::string& forge() const { return forge_; }
  const std::string& url() const { return url_; }

  // These two take only hashes: a build number has no page.
  std::string Commit(absl::string_view revision) const;
  // The commits after `base` up to `head`, with their diff.
  std::string Diff(absl::string_view base, absl::string_view head) const;

  std::string PullRequest(int number) const;
  // `bug` is an address, or an issue's number with or without "#".
  std::string Bug(absl::string_view bug) const;

 private:
  std::string Page(absl::string_view kind, absl::string_view name) const;

  std::string forge_;
  std::string url_;
};

}  // namespace benchwatch::report

#endif  // CORE_REPORT_FORGE_LINKS_H_
