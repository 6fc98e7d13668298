// Questions to a git checkout. Nothing here fetches or changes anything.
#ifndef CLIENTS_CI_GIT_H_
#define CLIENTS_CI_GIT_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/run.pb.h"
#include "clients/ci/variables.h"

namespace benchwatch::ci {

// Without git or a repository, every question has an empty answer. Commits are
// full hashes, and the remote is "origin".
class Git {
 public:
  // Git runs in `directory` with `variables` as its environment.
  Git(std::string directory, Variables variables);

  // Runs git, without a shell, and returns what it printed less the last line
  // end. A failure carries git's own message.
  absl::StatusOr<std::string> Run(std::vector<std::string> arguments) const;

  // The commit that `name` means, if the checkout has it. Fewer than seven
  // hexadecimal digits are no hash: a build number would match by chance.
  std::optional<std::string> Resolve(const std::string& name) const;

  // At most `limit` commits along first parents, `commit` first, with their
  // tags. The oldest commit of a shallow clone has its true parents.
  std::vector<v1::Commit> Ancestry(const std::string& commit, int limit) const;

  // True also if they are the same.
  bool IsAncestor(const std::string& ancestor, const std::string& commit) const;
  std::optional<std::string> MergeBase(const std::string& one,
                                       const std::string& other) const;

  // True if tracked files differ from HEAD.
  bool IsDirty() const;

  // Empty on a detached HEAD.
  std::string CurrentBranch() const;
  // The remote's address as it was configured. It may hold a password.
  std::string Remote() const;
  // What origin/HEAD names, else "main" or "master" if there is one.
  std::string DefaultBranch() const;
  // The remote's and the local tip of `branch`, as far as they exist.
  std::vector<std::string> Tips(const std::string& branch) const;
  // The local and remote branches that have `commit`, by name.
  std::vector<std::string> BranchesWith(const std::string& commit) const;

 private:
  std::string Answer(std::vector<std::string> arguments) const;
  void ReadHiddenParents(v1::Commit& commit) const;

  std::string directory_;
  Variables variables_;
};

}  // namespace benchwatch::ci

#endif  // CLIENTS_CI_GIT_H_
