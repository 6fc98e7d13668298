#include "clients/trials/repository.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <system_error>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "clients/ci/variables.h"
#include "clients/measure/capture.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/report/numbers.h"

namespace benchwatch::trials {
namespace {

// InvalidArgument, because the user must fix a git failure, and a retry will
// not.
absl::Status GitProblem(absl::string_view action, const absl::Status& failure) {
  return absl::InvalidArgumentError(
      absl::StrCat("cannot ", action, ": ", failure.message()));
}

absl::Status WriteGitFile(const std::filesystem::path& path,
                          const std::string& lines) {
  if (lines.empty() || (std::ofstream(path) << lines << '\n').flush()) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat("cannot write ", path.string(),
                   "\nFree some disk space, or set TMPDIR to another folder."));
}

ci::Git GitInWorktree(const std::string& top) {
  ci::Variables variables = ci::ProcessVariables();
  for (const std::string& name : RepositoryVariables()) variables.erase(name);
  return {top, std::move(variables)};
}

constexpr char kSubmoduleMode[] = "160000";

// The commit of each submodule in the index, by its path from the top.
absl::StatusOr<std::map<std::string, std::string>> ListSubmodules(
    const ci::Git& git) {
  ASSIGN_OR_RETURN(
      const std::string index,
      git.Run({"ls-files", "--stage", "-z", "--full-name", "--", ":/"}));
  std::map<std::string, std::string> commits;
  // An entry is "MODE HASH STAGE\tPATH".
  for (const absl::string_view entry : absl::StrSplit(index, '\0')) {
    if (!absl::StartsWith(entry, kSubmoduleMode)) continue;
    const std::vector<std::string> fields =
        absl::StrSplit(entry, absl::MaxSplits(absl::ByAnyChar(" \t"), 3));
    commits[fields[3]] = fields[1];
  }
  return commits;
}

}  // namespace

Worktree::Worktree(std::filesystem::path top, const std::string& prefix)
    : top_(std::move(top)), directory_(top_ / prefix) {}

Worktree::~Worktree() {
  namespace fs = std::filesystem;
  std::error_code error;
  fs::remove_all(top_, error);
  if (!error) return;
  // Some builds make folders read-only, as Go does with its modules.
  for (fs::recursive_directory_iterator entry(top_, error), end; entry != end;
       entry.increment(error)) {
    if (!fs::is_directory(entry->symlink_status(error))) continue;
    fs::permissions(*entry, fs::perms::owner_all, error);
  }
  fs::remove_all(top_, error);
}

std::vector<std::string> RepositoryVariables() {
  return {"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
          "GIT_OBJECT_DIRECTORY"};
}

absl::StatusOr<Repository> Repository::Open(const std::string& directory) {
  Repository repository(
      ci::Git(directory.empty() ? "." : directory, ci::ProcessVariables()));
  const absl::StatusOr<std::string> prefix =
      repository.git_.Run({"rev-parse", "--show-prefix"});
  if (!prefix.ok()) return GitProblem("read the checkout", prefix.status());
  repository.prefix_ = *prefix;
  return repository;
}

absl::StatusOr<std::string> Repository::Resolve(const std::string& name) const {
  // Git::Resolve would reject a tag such as "bad" as a hash that is too short.
  absl::StatusOr<std::string> hash = git_.Run(
      {"rev-parse", "--verify", "--end-of-options", name + "^{commit}"});
  if (hash.ok() && !hash->starts_with('^')) return hash;
  return absl::InvalidArgumentError(
      absl::StrCat("this checkout has no commit ", model::Quote(name),
                   "\nFetch it first; a CI's checkout is often shallow."));
}

absl::StatusOr<std::vector<std::string>> Repository::CommitsBetween(
    const std::string& good, const std::string& bad) const {
  const absl::StatusOr<std::string> listed = git_.Run(
      {"rev-list", "--ancestry-path", "--parents", bad, "^" + good, "--"});
  if (!listed.ok()) return GitProblem("list the commits", listed.status());
  absl::flat_hash_map<std::string, std::vector<std::string>> parents;
  for (const absl::string_view row :
       absl::StrSplit(*listed, '\n', absl::SkipEmpty())) {
    const std::vector<std::string> hashes = absl::StrSplit(row, ' ');
    parents[hashes.front()].assign(hashes.begin() + 1, hashes.end());
  }
  if (!parents.contains(bad)) {
    return absl::InvalidArgumentError(
        good == bad
            ? "the good and the bad end are the same commit\nGive an older "
              "commit as the good end."
            : absl::StrCat("the good end ", report::ShortRevision(good),
                           " is not an ancestor of the bad end ",
                           report::ShortRevision(bad),
                           "\nGive the older commit first. If the checkout is "
                           "shallow, fetch the commits between them."));
  }
  std::vector<std::string> commits = {bad};
  while (commits.back() != good) {
    commits.push_back(*std::ranges::find_if(
        parents.at(commits.back()), [&](const std::string& parent) {
          return parent == good || parents.contains(parent);
        }));
  }
  std::ranges::reverse(commits);
  return commits;
}

v1::Commit Repository::Describe(const std::string& commit) const {
  std::vector<v1::Commit> found = git_.Ancestry(commit, 1);
  if (found.empty()) found.emplace_back().set_revision(commit);
  return found.front();
}

absl::StatusOr<std::unique_ptr<Worktree>> Repository::CheckOut(
    const std::string& commit, bool uncommitted) const {
  std::error_code ignored;
  std::string top =
      std::filesystem::absolute(measure::ScratchFolder(), ignored) /
      "benchwatch-XXXXXX";
  if (mkdtemp(top.data()) == nullptr) {
    return absl::InvalidArgumentError(absl::StrCat(
        "cannot make a worktree in ", model::Quote(measure::ScratchFolder()),
        ": ", std::strerror(errno), "\nSet TMPDIR to another folder."));
  }
  auto worktree = std::make_unique<Worktree>(top, prefix_);
  const absl::Status status = Fill(top, commit, uncommitted);
  if (!status.ok()) {
    return GitProblem("check out " + report::ShortRevision(commit), status);
  }
  // The commit need not have it, as with a build folder.
  std::filesystem::create_directories(worktree->directory(), ignored);
  return worktree;
}

absl::Status Repository::Fill(const std::filesystem::path& top,
                              const std::string& commit,
                              bool uncommitted) const {
  const ci::Git borrower = GitInWorktree(top);
  RETURN_IF_ERROR(ShareObjects(borrower, top / ".git"));
  RETURN_IF_ERROR(borrower
                      .Run({"-c", "core.hooksPath=/dev/null", "-c",
                            "submodule.recurse=false", "checkout", "--quiet",
                            "--detach", commit})
                      .status());
  if (uncommitted) {
    RETURN_IF_ERROR(CopyChanges(borrower, top / ".git/uncommitted.patch"));
  }
  std::error_code ignored;
  if (!std::filesystem::exists(top / ".gitmodules", ignored))
    return absl::OkStatus();
  return FillSubmodules(top, uncommitted);
}

// What cannot be borrowed stays empty, for the build's `git submodule update`.
// That takes commits from the index, and relative addresses from the origin.
absl::Status Repository::FillSubmodules(const std::filesystem::path& top,
                                        bool uncommitted) const {
  const ci::Git borrower = GitInWorktree(top);
  const std::filesystem::path our_top =
      git_.Run({"rev-parse", "--show-toplevel"}).value_or("");
  const std::string origin =
      git_.Run({"config", "remote.origin.url"}).value_or(our_top.string());
  RETURN_IF_ERROR(
      borrower.Run({"config", "remote.origin.url", origin}).status());
  ASSIGN_OR_RETURN(auto submodules,
                   ListSubmodules(uncommitted ? git_ : borrower));
  for (auto& [path, commit] : submodules) {
    const Repository ours(GitInWorktree(our_top / path));
    std::error_code ignored;
    const bool present =
        !our_top.empty() &&
        std::filesystem::exists(our_top / path / ".git", ignored);
    if (present && uncommitted) commit = ours.Resolve("HEAD").value_or(commit);
    RETURN_IF_ERROR(borrower
                        .Run({"update-index", "--add", "--cacheinfo",
                              kSubmoduleMode, commit, path})
                        .status());
    if (!present || !ours.Resolve(commit).ok()) continue;
    std::filesystem::create_directories(top / path, ignored);
    RETURN_IF_ERROR(At(path, ours.Fill(top / path, commit, uncommitted)));
  }
  return absl::OkStatus();
}

absl::Status Repository::ShareObjects(
    const ci::Git& borrower,
    const std::filesystem::path& its_git_folder) const {
  ASSIGN_OR_RETURN(const std::string format,
                   git_.Run({"rev-parse", "--show-object-format"}));
  ASSIGN_OR_RETURN(
      const std::filesystem::path ours,
      git_.Run({"rev-parse", "--path-format=absolute", "--git-common-dir"}));
  // Builds often take their version from `git describe`.
  ASSIGN_OR_RETURN(
      const std::string tags,
      git_.Run(
          {"for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"}));
  RETURN_IF_ERROR(
      borrower
          .Run({"init", "--quiet", "--template=", "--object-format=" + format})
          .status());
  std::error_code not_shallow;
  std::filesystem::copy_file(ours / "shallow", its_git_folder / "shallow",
                             not_shallow);
  RETURN_IF_ERROR(WriteGitFile(its_git_folder / "packed-refs", tags));
  return WriteGitFile(its_git_folder / "objects/info/alternates",
                      ours / "objects");
}

absl::Status Repository::CopyChanges(const ci::Git& borrower,
                                     const std::filesystem::path& patch) const {
  // `git diff` would refresh the user's index.
  RETURN_IF_ERROR(git_.Run({"diff-index", "--binary", "--ignore-submodules",
                            "--output=" + patch.string(), "HEAD", "--"})
                      .status());
  std::error_code ignored;
  if (std::filesystem::is_empty(patch, ignored)) return absl::OkStatus();
  return borrower.Run({"apply", "--whitespace=nowarn", patch}).status();
}

}  // namespace benchwatch::trials
