// The user's repository, which is only read, and temporary checkouts that share
// its objects.
#ifndef CLIENTS_TRIALS_REPOSITORY_H_
#define CLIENTS_TRIALS_REPOSITORY_H_

#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/run.pb.h"
#include "clients/ci/git.h"

namespace benchwatch::trials {

// One commit's files in a temporary folder, which the destructor deletes.
class Worktree {
 public:
  Worktree(std::filesystem::path top, const std::string& prefix);
  Worktree(const Worktree&) = delete;
  Worktree& operator=(const Worktree&) = delete;
  ~Worktree();

  // What corresponds to the folder that the repository was opened in.
  const std::string& directory() const { return directory_; }

 private:
  std::filesystem::path top_;
  std::string directory_;
};

// The variables with which a caller, such as a hook, points git at the user's
// repository. Nothing that runs in a worktree may inherit them.
std::vector<std::string> RepositoryVariables();

class Repository {
 public:
  // The one that holds `directory`; empty means the working directory.
  static absl::StatusOr<Repository> Open(const std::string& directory);

  // The hash of the commit that `name` means.
  absl::StatusOr<std::string> Resolve(const std::string& name) const;

  // The commits from `good` to `bad`, both hashes and both included. The path
  // takes a merge's first parent wherever that descends from `good`.
  absl::StatusOr<std::vector<std::string>> CommitsBetween(
      const std::string& good, const std::string& bad) const;

  // True if tracked files or submodules differ from HEAD.
  bool IsDirty() const { return git_.IsDirty(); }

  // With its parents, time and subject.
  v1::Commit Describe(const std::string& commit) const;

  // The worktree is a repository of its own that shares this one's objects.
  // Unlike `git worktree` it leaves no record here, even if we are killed, and
  // runs no hooks. It has the submodules whose commits this checkout has.
  // `uncommitted` adds the changes to tracked files and to submodules.
  absl::StatusOr<std::unique_ptr<Worktree>> CheckOut(const std::string& commit,
                                                     bool uncommitted) const;

 private:
  explicit Repository(ci::Git git) : git_(std::move(git)) {}

  // Makes the empty folder `top` a checkout of `commit`.
  absl::Status Fill(const std::filesystem::path& top, const std::string& commit,
                    bool uncommitted) const;
  absl::Status FillSubmodules(const std::filesystem::path& top,
                              bool uncommitted) const;
  absl::Status ShareObjects(const ci::Git& borrower,
                            const std::filesystem::path& its_git_folder) const;
  absl::Status CopyChanges(const ci::Git& borrower,
                           const std::filesystem::path& patch) const;

  ci::Git git_;
  std::string prefix_;
};

}  // namespace benchwatch::trials

#endif  // CLIENTS_TRIALS_REPOSITORY_H_
