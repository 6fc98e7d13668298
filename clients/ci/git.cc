#include "clients/ci/git.h"

#include <cstdint>
#include <filesystem>
#include <set>
#include <system_error>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "clients/ci/providers.h"
#include "clients/ci/subprocess.h"
#include "core/model/text.h"
#include "core/model/validate.h"
#include "core/secrets/secrets.h"

namespace benchwatch::ci {
namespace {

constexpr absl::string_view kLocalRefs = "refs/heads/";
constexpr absl::string_view kRemoteRefs = "refs/remotes/origin/";

// The root of the checkout that holds `directory`, if that root is the CI's
// workspace or lies in it. Else empty.
std::string RootInWorkspace(const std::string& directory,
                            const std::string& workspace) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  fs::path root;
  for (fs::path folder = fs::canonical(directory, ignored);
       folder.has_relative_path(); folder = folder.parent_path()) {
    if (root.empty() && fs::exists(folder / ".git", ignored)) root = folder;
    if (fs::equivalent(folder, workspace, ignored)) return root;
  }
  return "";
}

// Reads "hash NUL parents NUL time NUL references NUL subject NUL author".
std::optional<v1::Commit> ParseCommitLine(absl::string_view line) {
  constexpr size_t kMaxSubjectBytes = 200;
  const std::vector<absl::string_view> fields = absl::StrSplit(line, '\0');
  if (fields.size() != 6) return std::nullopt;
  v1::Commit commit;
  commit.set_revision(std::string(fields[0]));
  for (const absl::string_view parent :
       absl::StrSplit(fields[1], ' ', absl::SkipEmpty())) {
    commit.add_parents(std::string(parent));
  }
  // A time that does not fit is garbage, which must not make a run invalid.
  if (uint32_t seconds = 0; absl::SimpleAtoi(fields[2], &seconds)) {
    commit.mutable_time()->set_seconds(seconds);
  }
  for (absl::string_view name : absl::StrSplit(fields[3], ", ")) {
    if (absl::ConsumePrefix(&name, "tag: ") && model::IsStorableText(name) &&
        name.size() <= model::kMaxNameBytes &&
        commit.tags_size() < model::kMaxMapEntries) {
      commit.add_tags(std::string(name));
    }
  }
  commit.set_subject(model::ToStorableText(fields[4], kMaxSubjectBytes));
  commit.set_author(model::ToStorableText(fields[5], kMaxSubjectBytes));
  return commit;
}

}  // namespace

Git::Git(std::string directory, Variables variables)
    : directory_(std::move(directory)), variables_(std::move(variables)) {
  // Git may start the repository's own hooks and filters.
  for (const std::string& name : secrets::CredentialVariables()) {
    variables_.erase(name);
  }
  variables_["LC_ALL"] = "C";
  variables_["GIT_OPTIONAL_LOCKS"] = "0";
  variables_["GIT_NO_LAZY_FETCH"] = "1";
  variables_["GIT_NO_REPLACE_OBJECTS"] = "1";
  variables_["GIT_TERMINAL_PROMPT"] = "0";
}

absl::StatusOr<std::string> Git::Run(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), {"git", "-C", directory_});
  std::vector<std::string> environment;
  for (const auto& [name, value] : variables_) {
    environment.push_back(absl::StrCat(name, "=", value));
  }
  absl::StatusOr<std::string> output = Capture(arguments, environment);
  if (!absl::StrContains(output.status().message(), "safe.directory"))
    return output;
  // Git refuses to discover another user's checkout, as a job in a container
  // has. The job already runs that code, so it is named to git outright, which
  // also works in versions that take safe.directory only from a file.
  const std::string root =
      RootInWorkspace(directory_, DescribeJob(variables_).workspace.value);
  if (root.empty()) return output;
  arguments.insert(arguments.begin() + 1,
                   {"--git-dir=" + root + "/.git", "--work-tree=" + root});
  return Capture(std::move(arguments), std::move(environment));
}

std::string Git::Answer(std::vector<std::string> arguments) const {
  return Run(std::move(arguments)).value_or("");
}

std::optional<std::string> Git::Resolve(const std::string& name) const {
  constexpr size_t kMinHashDigits = 7;
  const auto is_hexadecimal = [](const std::string& text) {
    return absl::c_all_of(text, absl::ascii_isxdigit);
  };
  if ((name.size() < kMinHashDigits && is_hexadecimal(name)) ||
      name.front() == '-') {
    return std::nullopt;
  }
  std::string hash =
      Answer({"rev-parse", "--verify", "--quiet", name + "^{commit}"});
  if (hash.empty() || !is_hexadecimal(hash)) return std::nullopt;
  return hash;
}

std::vector<v1::Commit> Git::Ancestry(const std::string& commit,
                                      int limit) const {
  const std::string log =
      Answer({"rev-list", "--first-parent", absl::StrCat("--max-count=", limit),
              "--encoding=UTF-8", "--format=%H%x00%P%x00%ct%x00%D%x00%s%x00%aN",
              commit, "--"});
  std::vector<v1::Commit> commits;
  for (const absl::string_view line : absl::StrSplit(log, '\n')) {
    if (std::optional<v1::Commit> parsed = ParseCommitLine(line)) {
      commits.push_back(*std::move(parsed));
    }
  }
  if (!commits.empty() && commits.back().parents().empty()) {
    ReadHiddenParents(commits.back());
  }
  return commits;
}

// Git's walks treat the edge of a shallow clone as a root; the object knows.
void Git::ReadHiddenParents(v1::Commit& commit) const {
  const std::string object = Answer({"cat-file", "commit", commit.revision()});
  for (absl::string_view line : absl::StrSplit(object, '\n')) {
    if (line.empty()) break;
    if (absl::ConsumePrefix(&line, "parent ")) {
      commit.add_parents(std::string(line));
    }
  }
}

bool Git::IsAncestor(const std::string& ancestor,
                     const std::string& commit) const {
  return Run({"merge-base", "--is-ancestor", "--", ancestor, commit}).ok();
}

std::optional<std::string> Git::MergeBase(const std::string& one,
                                          const std::string& other) const {
  std::string base = Answer({"merge-base", "--", one, other});
  if (base.empty()) return std::nullopt;
  return base;
}

bool Git::IsDirty() const {
  return !Answer({"status", "--porcelain", "--untracked-files=no"}).empty();
}

std::string Git::CurrentBranch() const {
  return std::string(absl::StripPrefix(
      Answer({"symbolic-ref", "--quiet", "HEAD"}), kLocalRefs));
}

std::string Git::Remote() const {
  return Answer({"config", "--get", "remote.origin.url"});
}

std::string Git::DefaultBranch() const {
  const std::string named =
      Answer({"symbolic-ref", "--quiet", absl::StrCat(kRemoteRefs, "HEAD")});
  if (!named.empty()) return std::string(absl::StripPrefix(named, kRemoteRefs));
  for (const char* usual : {"main", "master"}) {
    if (!Tips(usual).empty()) return usual;
  }
  return "";
}

std::vector<std::string> Git::Tips(const std::string& branch) const {
  std::vector<std::string> tips;
  for (const absl::string_view refs : {kRemoteRefs, kLocalRefs}) {
    if (std::optional<std::string> tip = Resolve(absl::StrCat(refs, branch))) {
      tips.push_back(*std::move(tip));
    }
  }
  return tips;
}

std::vector<std::string> Git::BranchesWith(const std::string& commit) const {
  const std::string refs =
      Answer({"for-each-ref", "--format=%(refname)", "--contains", commit,
              std::string(kLocalRefs), std::string(kRemoteRefs)});
  std::set<std::string> names;
  for (absl::string_view ref : absl::StrSplit(refs, '\n')) {
    if ((absl::ConsumePrefix(&ref, kLocalRefs) ||
         absl::ConsumePrefix(&ref, kRemoteRefs)) &&
        ref != "HEAD") {
      names.emplace(ref);
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace benchwatch::ci
