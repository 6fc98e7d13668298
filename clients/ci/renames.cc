#include "clients/ci/renames.h"

#include <filesystem>
#include <optional>
#include <string>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "core/model/status_macros.h"
#include "core/model/text_file.h"
#include "core/model/validate.h"
#include "core/policy/file.h"

namespace benchwatch::ci {
namespace {

constexpr char kPolicyFile[] = "benchwatch.toml";

// Empty if there is none. Uncommitted changes count, as they were measured.
absl::StatusOr<std::string> ReadPolicyOfCommit(const Git& git,
                                               const std::string& revision) {
  const std::optional<std::string> commit = git.Resolve(revision);
  if (commit && commit != git.Resolve("HEAD")) {
    return git
        .Run({"cat-file", "blob", absl::StrCat(*commit, ":", kPolicyFile)})
        .value_or("");
  }
  const absl::StatusOr<std::string> root =
      git.Run({"rev-parse", "--show-toplevel"});
  if (!commit || !root.ok()) return "";
  const std::string path = absl::StrCat(*root, "/", kPolicyFile);
  if (std::error_code ignored; !std::filesystem::exists(path, ignored))
    return "";
  return model::ReadTextFile(path, /*max_mebibytes=*/1);
}

}  // namespace

absl::Status ProposeRenames(const Git& git, v1::Run& run) {
  const bool on_topic_branch =
      !run.branch().empty() && run.branch() != run.default_branch();
  if (!run.has_pull_request() && !on_topic_branch) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string text,
                   ReadPolicyOfCommit(git, run.commit()));
  ASSIGN_OR_RETURN(const v1::Policy rules, policy::ParsePolicy(text));
  v1::Run proposal;
  for (const v1::Rename& rename : rules.renames()) {
    v1::ProposedRename& proposed = *proposal.add_renames();
    proposed.set_from_suite(rename.from().suite());
    proposed.set_from_benchmark(rename.from().benchmark());
    proposed.set_to_suite(rename.suite());
    proposed.set_to_benchmark(rename.benchmark());
  }
  RETURN_IF_ERROR(model::ValidateRenames(proposal));
  run.mutable_renames()->Swap(proposal.mutable_renames());
  return absl::OkStatus();
}

}  // namespace benchwatch::ci
