#include "services/runtime/oidc/job_claims.h"

#include "absl/algorithm/container.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "re2/re2.h"
#include "services/runtime/jwt.h"

namespace benchwatch::runtime {
namespace {

// The events whose jobs run the code of the branch or tag that the token names.
// Others, such as pull_request_target and issue_comment, name the default
// branch, although they often check out a fork.
constexpr absl::string_view kGitHubBranchEvents[] = {"push",
                                                     "create",
                                                     "release",
                                                     "schedule",
                                                     "workflow_dispatch",
                                                     "repository_dispatch"};
constexpr absl::string_view kGitLabBranchSources[] = {
    "push", "web", "schedule", "api", "trigger", "pipeline"};

// Both forges write ids as strings.
int64_t IdClaim(const nlohmann::json& claims, const char* name) {
  int64_t id = 0;
  return absl::SimpleAtoi(TextMember(claims, name), &id) ? id : 0;
}

absl::Status UntrustedEventError(const std::string& event) {
  return model::WithReason(
      absl::PermissionDeniedError(absl::StrCat(
          "the OIDC token of a job that was started by ", model::Quote(event),
          " does not say whose code it runs; run the benchmarks on pushes and "
          "pull requests, or set BENCHWATCH_TOKEN to a project's token")),
      "JOB_NOT_TRUSTED");
}

// `ref` is whole, as "refs/heads/main". False if it is no branch or tag.
bool AllowRef(absl::string_view ref, JobScope& scope) {
  if (absl::ConsumePrefix(&ref, "refs/tags/")) {
    scope.branch = absl::StrCat("tags/", ref);
    return true;
  }
  if (!absl::ConsumePrefix(&ref, "refs/heads/") || ref.empty()) return false;
  scope.branch = scope.source_branch = std::string(ref);
  scope.any_pull_request = ref == scope.default_branch;
  return true;
}

absl::Status ReadGitHubScope(const nlohmann::json& claims, JobScope& scope) {
  const std::string event = TextMember(claims, "event_name");
  const std::string ref = TextMember(claims, "ref");
  scope.source_repository_id = IdClaim(claims, "repository_id");
  if (RE2::FullMatch(ref, R"(refs/pull/(\d+)/(?:merge|head))",
                     &scope.pull_request)) {
    return absl::OkStatus();
  }
  // Anyone who may push can give a branch such a name, so the event counts too.
  scope.in_merge_queue =
      event == "merge_group" &&
      RE2::FullMatch(ref, R"(refs/heads/gh-readonly-queue/.+/pr-(\d+)-\w+)",
                     &scope.pull_request);
  // It runs the default branch's workflow, which passes on what forks measured.
  scope.any_pull_request = event == "workflow_run";
  if (scope.in_merge_queue || scope.any_pull_request ||
      (absl::c_linear_search(kGitHubBranchEvents, event) &&
       AllowRef(ref, scope))) {
    return absl::OkStatus();
  }
  return UntrustedEventError(event);
}

// A merge request's token names its source branch, but not its number. If that
// branch is in a fork, project_id is the fork's, and job_project_id is ours.
absl::Status ReadGitLabScope(const nlohmann::json& claims, JobScope& scope) {
  const std::string source = TextMember(claims, "pipeline_source");
  scope.source_repository_id = IdClaim(claims, "project_id");
  // A child pipeline does not say what started its parent. Older versions lack
  // job_project_id, so theirs may be a fork's.
  const bool child = source == "parent_pipeline";
  const bool own_child =
      child && IdClaim(claims, "job_project_id") == scope.source_repository_id;
  if ((own_child || absl::c_linear_search(kGitLabBranchSources, source)) &&
      AllowRef(TextMember(claims, "ref_path"), scope)) {
    return absl::OkStatus();
  }
  if (!child && source != "merge_request_event")
    return UntrustedEventError(source);
  scope.source_branch = TextMember(claims, "ref");
  return absl::OkStatus();
}

// Where a forge's tokens say what.
struct ClaimLayout {
  const char* repository_id = "";
  const char* repository_name = "";
  // Null for a forge whose jobs have no such tokens.
  absl::Status (*read_scope)(const nlohmann::json&, JobScope&) = nullptr;
};

ClaimLayout LayoutOf(Destination::Kind forge, const nlohmann::json& claims) {
  switch (forge) {
    case Destination::kGitHub:
    // Gitea Actions copies GitHub's. It counts only with an `oidc_issuer`.
    case Destination::kGitea:
      return {"repository_id", "repository", ReadGitHubScope};
    case Destination::kGitLab:
      if (claims.contains("job_project_id"))
        return {"job_project_id", "job_project_path", ReadGitLabScope};
      return {"project_id", "project_path", ReadGitLabScope};
    case Destination::kWebhook:
    case Destination::kSlack:
      break;
  }
  return {};
}

}  // namespace

int64_t RepositoryOfJob(Destination::Kind forge, const nlohmann::json& claims) {
  return IdClaim(claims, LayoutOf(forge, claims).repository_id);
}

std::string NameOfRepository(Destination::Kind forge,
                             const nlohmann::json& claims) {
  return TextMember(claims, LayoutOf(forge, claims).repository_name);
}

absl::StatusOr<JobScope> ScopeOfJob(Destination::Kind forge,
                                    const nlohmann::json& claims,
                                    const std::string& default_branch) {
  const ClaimLayout layout = LayoutOf(forge, claims);
  if (layout.read_scope == nullptr) {
    return absl::PermissionDeniedError(
        "this kind of forge has no OIDC tokens; set BENCHWATCH_TOKEN to a "
        "project's token");
  }
  JobScope scope = {.commit = TextMember(claims, "sha"),
                    .default_branch = default_branch};
  RETURN_IF_ERROR(layout.read_scope(claims, scope));
  return scope;
}

}  // namespace benchwatch::runtime
