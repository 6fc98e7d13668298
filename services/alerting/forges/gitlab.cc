#include "services/alerting/forges/gitlab.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/model/status_macros.h"
#include "core/report/links.h"

namespace benchwatch::alerting {
namespace {

// A status that matches no pipeline makes GitLab create one, which then stands
// for the merge request in place of the one that ran its tests. So the status
// joins the existing pipeline where it can.
std::optional<StatusTarget> ChooseStatusTarget(const nlohmann::json& json) {
  const std::string head = TextAt(json, "/sha");
  const int64_t project = IntegerAt(json, "/project_id");
  StatusTarget pipeline = {.commit = TextAt(json, "/head_pipeline/sha"),
                           .pipeline_id = IntegerAt(json, "/head_pipeline/id")};
  if (IntegerAt(json, "/head_pipeline/project_id") == project &&
      (pipeline.commit == head || TextAt(json, "/head_pipeline/ref")
                                      .starts_with("refs/merge-requests/"))) {
    return pipeline;
  }
  // A fork's branch is not this project's, even if one has the same name.
  if (IntegerAt(json, "/source_project_id") != project) return std::nullopt;
  return StatusTarget{.commit = head, .branch = TextAt(json, "/source_branch")};
}

PullRequest ParseMergeRequest(const nlohmann::json& json) {
  return {.head = TextAt(json, "/sha"),
          .open = TextAt(json, "/state") == "opened",
          .source_repository_id = IntegerAt(json, "/source_project_id"),
          .source_branch = TextAt(json, "/source_branch"),
          .status_target = ChooseStatusTarget(json)};
}

Comment ParseNote(const nlohmann::json& json) {
  return {.id = IntegerAt(json, "/id"),
          .body = TextAt(json, "/body"),
          .author_id = IntegerAt(json, "/author/id"),
          .author = TextAt(json, "/author/username"),
          .create_time = TimeAt(json, "/created_at"),
          .update_time = TimeAt(json, "/updated_at")};
}

}  // namespace

GitLab::GitLab(Sender& sender)
    : api_(sender, "application/json"),
      project_path_("/projects/" +
                    report::EscapeUrlPart(sender.destination().repository)) {}

absl::StatusOr<Repository> GitLab::GetRepository() {
  return api_.GetRepository(project_path_, "/path_with_namespace");
}

absl::Status GitLab::CheckWritable() {
  return api_.CheckWritable(project_path_ + "/statuses/",
                            MergeRequestPath(0) + "/notes",
                            /*hides_refusals=*/false);
}

absl::StatusOr<std::string> GitLab::ResolveRef(const std::string& name) {
  for (const char* kind : {"/repository/tags/", "/repository/branches/"}) {
    ASSIGN_OR_RETURN(const nlohmann::json ref,
                     api_.Find(absl::StrCat(project_path_, kind,
                                            report::EscapeUrlPart(name)),
                               "look up the tag or branch"));
    if (!ref.empty()) return TextAt(ref, "/commit/id");
  }
  return "";
}

absl::StatusOr<bool> GitLab::MayAuthorWrite(const Comment& comment) {
  constexpr int kDeveloper = 30;
  // "all" includes those who are members through a group.
  ASSIGN_OR_RETURN(
      const nlohmann::json member,
      api_.Find(absl::StrCat(project_path_, "/members/all/", comment.author_id),
                "read a user's rights"));
  return IntegerAt(member, "/access_level") >= kDeveloper;
}

absl::StatusOr<bool> GitLab::HasWebhook(const std::string& url) {
  return api_.HasWebhook(project_path_ + "/hooks", "/url", url);
}

absl::Status GitLab::AddWebhook(const std::string& url,
                                const std::string& secret) {
  return api_.AddWebhook(project_path_ + "/hooks", {{"url", url},
                                                    {"token", secret},
                                                    {"note_events", true},
                                                    {"push_events", false}});
}

absl::StatusOr<PullRequest> GitLab::GetPullRequest(int number) {
  return api_.GetPullRequest(MergeRequestPath(number), ParseMergeRequest);
}

absl::StatusOr<int> GitLab::FindMergedPullRequest(const std::string& commit,
                                                  const std::string& branch) {
  ASSIGN_OR_RETURN(const nlohmann::json list,
                   api_.ListPullRequestsOfCommit(absl::StrCat(
                       project_path_, "/repository/commits/",
                       report::EscapeUrlPart(commit), "/merge_requests")));
  for (const nlohmann::json& json : list) {
    if (TextAt(json, "/state") == "merged" &&
        TextAt(json, "/target_branch") == branch) {
      return static_cast<int>(IntegerAt(json, "/iid"));
    }
  }
  return 0;
}

absl::Status GitLab::SetStatus(const StatusTarget& target,
                               const CommitStatus& status) {
  const bool pending = status.state == CommitStatus::kPending;
  nlohmann::json body = {{"name", status.name},
                         {"description", status.description}};
  body["state"] = pending                                  ? "pending"
                  : status.state == CommitStatus::kSuccess ? "success"
                                                           : "failed";
  if (!status.link.empty()) body["target_url"] = status.link;
  if (target.pipeline_id != 0) {
    body["pipeline_id"] = target.pipeline_id;
  } else if (!target.branch.empty()) {
    body["ref"] = target.branch;
  }
  const std::string path = absl::StrCat(project_path_, "/statuses/",
                                        report::EscapeUrlPart(target.commit));
  ASSIGN_OR_RETURN(const HttpResponse response, api_.Send("POST", path, body));
  // GitLab refuses to make a status pending that already is.
  if (pending && response.status == 400 &&
      absl::StrContains(response.body, "Cannot transition status")) {
    return absl::OkStatus();
  }
  return api_.Parse(response, "set the status").status();
}

absl::StatusOr<Account> GitLab::GetOwnAccount() {
  ASSIGN_OR_RETURN(const HttpResponse response, api_.Send("GET", "/user"));
  return api_.ParseAccount(response, "/username");
}

absl::StatusOr<std::vector<Comment>> GitLab::ListComments(
    int number, absl::string_view text) {
  return api_.ListComments(
      MergeRequestPath(number) + "/notes?sort=asc&per_page=100", text,
      ParseNote);
}

absl::StatusOr<std::optional<Comment>> GitLab::GetComment(int number,
                                                          int64_t id) {
  return api_.GetComment(NotePath(number, id), ParseNote);
}

absl::StatusOr<int64_t> GitLab::AddComment(int number,
                                           const std::string& body) {
  return api_.AddComment(MergeRequestPath(number) + "/notes", body);
}

absl::Status GitLab::EditComment(int number, int64_t id,
                                 const std::string& body) {
  return api_.EditComment("PUT", NotePath(number, id), body);
}

std::string GitLab::MergeRequestPath(int number) const {
  return absl::StrCat(project_path_, "/merge_requests/", number);
}

std::string GitLab::NotePath(int number, int64_t id) const {
  return absl::StrCat(MergeRequestPath(number), "/notes/", id);
}

}  // namespace benchwatch::alerting
