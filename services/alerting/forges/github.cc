#include "services/alerting/forges/github.h"

#include "absl/strings/str_cat.h"
#include "core/model/status_macros.h"
#include "core/report/links.h"

namespace benchwatch::alerting {
namespace {

PullRequest ParsePullRequest(const nlohmann::json& json) {
  const std::string head = TextAt(json, "/head/sha");
  return {.head = head,
          .open = TextAt(json, "/state") == "open",
          .source_repository_id = IntegerAt(json, "/head/repo/id"),
          .source_branch = TextAt(json, "/head/ref"),
          .status_target = StatusTarget{.commit = head}};
}

Comment ParseIssueComment(const nlohmann::json& json) {
  return {.id = IntegerAt(json, "/id"),
          .body = TextAt(json, "/body"),
          .author_id = IntegerAt(json, "/user/id"),
          .author = TextAt(json, "/user/login"),
          .by_app = TextAt(json, "/user/type") == "Bot",
          .app_id = IntegerAt(json, "/performed_via_github_app/id"),
          .create_time = TimeAt(json, "/created_at"),
          .update_time = TimeAt(json, "/updated_at")};
}

}  // namespace

GitHub::GitHub(Sender& sender, const char* media_type)
    : api_(sender, media_type),
      repository_path_("/repos/" + sender.destination().repository),
      app_id_(sender.destination().app_id) {}

absl::StatusOr<Repository> GitHub::GetRepository() {
  return api_.GetRepository(repository_path_, "/full_name");
}

absl::Status GitHub::CheckWritable() {
  return api_.CheckWritable(repository_path_ + "/statuses/", CommentsPath(0),
                            HidesRefusedWrites());
}

absl::StatusOr<std::string> GitHub::ResolveRef(const std::string& name) {
  // Unlike the ref itself, this also leads from an annotated tag to its commit.
  for (const char* kind : {"refs/tags/", "refs/heads/"}) {
    ASSIGN_OR_RETURN(
        const nlohmann::json commits,
        api_.Find(absl::StrCat(repository_path_, "/commits?per_page=1&sha=",
                               report::EscapeUrlPart(kind + name)),
                  "look up the tag or branch"));
    if (!commits.empty()) return TextAt(commits, "/0/sha");
  }
  return "";
}

absl::StatusOr<bool> GitHub::MayAuthorWrite(const Comment& comment) {
  if (comment.author.empty()) return false;
  ASSIGN_OR_RETURN(const nlohmann::json json,
                   api_.Find(absl::StrCat(repository_path_, "/collaborators/",
                                          report::EscapeUrlPart(comment.author),
                                          "/permission"),
                             "read a user's rights"));
  // Other roles are given as one of these or as "read". "owner" is Gitea's.
  const std::string permission = TextAt(json, "/permission");
  return permission == "write" || permission == "admin" ||
         permission == "owner";
}

absl::StatusOr<bool> GitHub::HasWebhook(const std::string& url) {
  return api_.HasWebhook(repository_path_ + "/hooks", "/config/url", url);
}

absl::Status GitHub::AddWebhook(const std::string& url,
                                const std::string& secret) {
  nlohmann::json webhook = DescribeWebhook();
  webhook["active"] = true;
  webhook["config"] = {
      {"url", url}, {"content_type", "json"}, {"secret", secret}};
  return api_.AddWebhook(repository_path_ + "/hooks", webhook);
}

nlohmann::json GitHub::DescribeWebhook() const {
  return {{"name", "web"},
          {"events", nlohmann::json::array({"issue_comment"})}};
}

absl::StatusOr<PullRequest> GitHub::GetPullRequest(int number) {
  return api_.GetPullRequest(absl::StrCat(repository_path_, "/pulls/", number),
                             ParsePullRequest);
}

absl::StatusOr<int> GitHub::FindMergedPullRequest(const std::string& commit,
                                                  const std::string& branch) {
  ASSIGN_OR_RETURN(const nlohmann::json list,
                   api_.ListPullRequestsOfCommit(absl::StrCat(
                       repository_path_, "/commits/",
                       report::EscapeUrlPart(commit), PullRequestsOfCommit())));
  for (const nlohmann::json& json : list) {
    if (!TextAt(json, "/merged_at").empty() &&
        TextAt(json, "/base/ref") == branch) {
      return static_cast<int>(IntegerAt(json, "/number"));
    }
  }
  return 0;
}

absl::Status GitHub::SetStatus(const StatusTarget& target,
                               const CommitStatus& status) {
  nlohmann::json body = {{"context", status.name},
                         {"description", status.description}};
  body["state"] = status.state == CommitStatus::kPending   ? "pending"
                  : status.state == CommitStatus::kSuccess ? "success"
                                                           : "failure";
  if (!status.link.empty()) body["target_url"] = status.link;
  const std::string path = absl::StrCat(repository_path_, "/statuses/",
                                        report::EscapeUrlPart(target.commit));
  ASSIGN_OR_RETURN(const HttpResponse response, api_.Send("POST", path, body));
  return api_.Parse(response, "set the status").status();
}

absl::StatusOr<Account> GitHub::GetOwnAccount() {
  if (app_id_ != 0) return Account{.app_id = app_id_};
  ASSIGN_OR_RETURN(const HttpResponse response, api_.Send("GET", "/user"));
  if (IsRefusedAsApp(response)) return Account{.name = "an app"};
  return api_.ParseAccount(response, "/login");
}

absl::StatusOr<std::vector<Comment>> GitHub::ListComments(
    int number, absl::string_view text) {
  return api_.ListComments(CommentsPath(number) + "?per_page=100", text,
                           ParseIssueComment);
}

absl::StatusOr<std::optional<Comment>> GitHub::GetComment(int /*number*/,
                                                          int64_t id) {
  return api_.GetComment(CommentPath(id), ParseIssueComment);
}

absl::StatusOr<int64_t> GitHub::AddComment(int number,
                                           const std::string& body) {
  return api_.AddComment(CommentsPath(number), body);
}

absl::Status GitHub::EditComment(int /*number*/, int64_t id,
                                 const std::string& body) {
  return api_.EditComment("PATCH", CommentPath(id), body);
}

std::string GitHub::CommentsPath(int number) const {
  return absl::StrCat(repository_path_, "/issues/", number, "/comments");
}

std::string GitHub::CommentPath(int64_t id) const {
  return absl::StrCat(repository_path_, "/issues/comments/", id);
}

}  // namespace benchwatch::alerting
