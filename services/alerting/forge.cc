#include "services/alerting/forge.h"

#include <initializer_list>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/model/status_macros.h"
#include "core/report/links.h"
#include "nlohmann/json.hpp"

namespace benchwatch::alerting {
namespace {

using JsonKeys = std::initializer_list<const char*>;

// Null where the answer has no such member.
const nlohmann::json* MemberAt(const nlohmann::json& json, JsonKeys keys) {
  const nlohmann::json* member = &json;
  for (const char* key : keys) {
    if (!member->contains(key)) return nullptr;
    member = &member->at(key);
  }
  return member;
}

std::string TextAt(const nlohmann::json& json, JsonKeys keys) {
  const nlohmann::json* member = MemberAt(json, keys);
  return member && member->is_string() ? member->get<std::string>() : "";
}

int64_t IntegerAt(const nlohmann::json& json, JsonKeys keys) {
  const nlohmann::json* member = MemberAt(json, keys);
  return member && member->is_number_integer() ? member->get<int64_t>() : 0;
}

absl::Status StrangeAnswerError(absl::string_view action) {
  return absl::UnavailableError(absl::StrCat(
      "could not ", action, ": the answer is not the API's; check the url"));
}

// The JSON of a 2xx answer.
absl::StatusOr<nlohmann::json> ReadForgeAnswer(const Channel& channel,
                                               const HttpResponse& response,
                                               absl::string_view action) {
  nlohmann::json json =
      nlohmann::json::parse(response.body, nullptr, /*allow_exceptions=*/false);
  RETURN_IF_ERROR(channel.Check(response, action, TextAt(json, {"message"})));
  if (!json.is_structured()) return StrangeAnswerError(action);
  return absl::StatusOr<nlohmann::json>(absl::in_place, std::move(json));
}

std::string ForgeBody(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

ForgeComment ReadForgeComment(const nlohmann::json& json, bool gitlab) {
  return {.id = IntegerAt(json, {"id"}),
          .body = TextAt(json, {"body"}),
          .author_id = IntegerAt(json, {gitlab ? "author" : "user", "id"}),
          .by_app = TextAt(json, {"user", "type"}) == "Bot"};
}

// A status that matches no pipeline makes GitLab create one, which then stands
// for the merge request in place of the one that ran its tests.
std::optional<StatusPlace> PlaceInMergeRequest(const nlohmann::json& json) {
  const std::string head = TextAt(json, {"sha"});
  const int64_t project = IntegerAt(json, {"project_id"});
  StatusPlace pipeline = {TextAt(json, {"head_pipeline", "sha"}),
                          IntegerAt(json, {"head_pipeline", "id"})};
  if (IntegerAt(json, {"head_pipeline", "project_id"}) == project &&
      (pipeline.commit == head || TextAt(json, {"head_pipeline", "ref"})
                                      .starts_with("refs/merge-requests/"))) {
    return pipeline;
  }
  // A fork's branch is not this project's, even if one has the same name.
  if (IntegerAt(json, {"source_project_id"}) != project) return std::nullopt;
  return StatusPlace{.commit = head, .branch = TextAt(json, {"source_branch"})};
}

ForgePullRequest ReadForgePullRequest(const nlohmann::json& json, bool gitlab) {
  const std::string state = TextAt(json, {"state"});
  if (gitlab) {
    return {TextAt(json, {"sha"}), state == "opened",
            PlaceInMergeRequest(json)};
  }
  const std::string head = TextAt(json, {"head", "sha"});
  return {head, state == "open", StatusPlace{head}};
}

}  // namespace

Forge::Forge(Channel& channel)
    : channel_(channel),
      github_(channel.destination().kind == runtime::Destination::kGitHub),
      gitlab_(channel.destination().kind == runtime::Destination::kGitLab),
      repository_(gitlab_ ? "/projects/" + report::EscapeUrlPart(
                                               channel.destination().repository)
                          : "/repos/" + channel.destination().repository) {}

absl::StatusOr<ForgePullRequest> Forge::GetPullRequest(int number) {
  constexpr char kAction[] = "read the pull request";
  ASSIGN_OR_RETURN(const HttpResponse response,
                   Call("GET", PullRequestPath(number)));
  ASSIGN_OR_RETURN(const nlohmann::json json,
                   ReadForgeAnswer(channel_, response, kAction));
  ForgePullRequest request = ReadForgePullRequest(json, gitlab_);
  if (request.head.empty()) return StrangeAnswerError(kAction);
  return request;
}

absl::StatusOr<int> Forge::FindMergedPullRequest(const std::string& commit,
                                                 const std::string& branch) {
  const std::string path =
      absl::StrCat(repository_, gitlab_ ? "/repository" : "", "/commits/",
                   report::EscapeUrlPart(commit),
                   gitlab_   ? "/merge_requests"
                   : github_ ? "/pulls"
                             : "/pull");
  ASSIGN_OR_RETURN(const HttpResponse response, Call("GET", path));
  // The forge does not know the commit, which need not even be one of git's.
  if (response.status == 404 || response.status == 422) return 0;
  ASSIGN_OR_RETURN(
      nlohmann::json found,
      ReadForgeAnswer(channel_, response, "find the commit's pull request"));
  if (!found.is_array()) found = nlohmann::json::array({found});
  for (const nlohmann::json& request : found) {
    const bool merged = gitlab_ ? TextAt(request, {"state"}) == "merged"
                                : !TextAt(request, {"merged_at"}).empty();
    const std::string target = gitlab_ ? TextAt(request, {"target_branch"})
                                       : TextAt(request, {"base", "ref"});
    if (merged && target == branch) {
      return static_cast<int>(IntegerAt(request, {gitlab_ ? "iid" : "number"}));
    }
  }
  return 0;
}

absl::Status Forge::SetStatus(const StatusPlace& place,
                              const CommitStatus& status) {
  const bool pending = status.state == CommitStatus::kPending;
  nlohmann::json body;
  body["state"] = pending                                  ? "pending"
                  : status.state == CommitStatus::kSuccess ? "success"
                  : gitlab_                                ? "failed"
                                                           : "failure";
  body[gitlab_ ? "name" : "context"] = status.name;
  body["description"] = status.description;
  if (!status.link.empty()) body["target_url"] = status.link;
  if (place.pipeline_id != 0) {
    body["pipeline_id"] = place.pipeline_id;
  } else if (!place.branch.empty()) {
    body["ref"] = place.branch;
  }
  ASSIGN_OR_RETURN(const HttpResponse response,
                   Call("POST",
                        absl::StrCat(repository_, "/statuses/",
                                     report::EscapeUrlPart(place.commit)),
                        ForgeBody(body)));
  // GitLab refuses to make pending what already is.
  if (pending && response.status == 400 &&
      absl::StrContains(response.body, "Cannot transition status")) {
    return absl::OkStatus();
  }
  return ReadForgeAnswer(channel_, response, "set the status").status();
}

absl::StatusOr<int64_t> Forge::GetOwnId() {
  constexpr char kAction[] = "read the token's user";
  ASSIGN_OR_RETURN(const HttpResponse response, Call("GET", "/user"));
  if (github_ && response.status == 403) return 0;
  ASSIGN_OR_RETURN(const nlohmann::json user,
                   ReadForgeAnswer(channel_, response, kAction));
  const int64_t id = IntegerAt(user, {"id"});
  if (id == 0) return StrangeAnswerError(kAction);
  return id;
}

absl::StatusOr<std::vector<ForgeComment>> Forge::ListComments(
    int number, absl::string_view prefix) {
  constexpr char kAction[] = "list the comments";
  // Ends a list whose every page names a next one.
  constexpr int kMostPages = 100;
  std::vector<ForgeComment> comments;
  for (int page = 1; page <= kMostPages; ++page) {
    // Not the link's own address: behind a proxy, it can name another host.
    ASSIGN_OR_RETURN(const HttpResponse response,
                     Call("GET", absl::StrCat(CommentsPath(number),
                                              "?per_page=100&page=", page,
                                              gitlab_ ? "&sort=asc" : "")));
    ASSIGN_OR_RETURN(const nlohmann::json list,
                     ReadForgeAnswer(channel_, response, kAction));
    if (!list.is_array()) break;
    for (const nlohmann::json& json : list) {
      ForgeComment comment = ReadForgeComment(json, gitlab_);
      if (absl::StartsWith(comment.body, prefix))
        comments.push_back(std::move(comment));
    }
    if (!absl::StrContains(response.Header("link"), "rel=\"next\""))
      return comments;
  }
  return StrangeAnswerError(kAction);
}

absl::StatusOr<std::optional<ForgeComment>> Forge::GetComment(int number,
                                                              int64_t id) {
  ASSIGN_OR_RETURN(const HttpResponse response,
                   Call("GET", CommentPath(number, id)));
  if (response.status == 404) return std::nullopt;
  ASSIGN_OR_RETURN(const nlohmann::json json,
                   ReadForgeAnswer(channel_, response, "read the comment"));
  return ReadForgeComment(json, gitlab_);
}

absl::StatusOr<int64_t> Forge::AddComment(int number, const std::string& body) {
  constexpr char kAction[] = "post a comment";
  ASSIGN_OR_RETURN(
      const HttpResponse response,
      Call("POST", CommentsPath(number), ForgeBody({{"body", body}})));
  ASSIGN_OR_RETURN(const nlohmann::json json,
                   ReadForgeAnswer(channel_, response, kAction));
  const int64_t id = IntegerAt(json, {"id"});
  if (id == 0) return StrangeAnswerError(kAction);
  return id;
}

absl::Status Forge::EditComment(int number, int64_t id,
                                const std::string& body) {
  ASSIGN_OR_RETURN(const HttpResponse response,
                   Call(gitlab_ ? "PUT" : "PATCH", CommentPath(number, id),
                        ForgeBody({{"body", body}})));
  if (response.status == 404)
    return absl::UnavailableError("the comment has just been deleted");
  return ReadForgeAnswer(channel_, response, "edit the comment").status();
}

absl::StatusOr<HttpResponse> Forge::Call(const char* method,
                                         const std::string& path,
                                         std::string body) {
  // No version of GitHub's API is named, as Enterprise releases differ in those
  // that they have.
  return channel_.Send(
      {.method = method,
       .url = channel_.destination().url + path,
       .headers = {github_ ? "Accept: application/vnd.github+json"
                           : "Accept: application/json"},
       .body = std::move(body)});
}

std::string Forge::PullRequestPath(int number) const {
  return absl::StrCat(repository_, gitlab_ ? "/merge_requests/" : "/pulls/",
                      number);
}

std::string Forge::CommentsPath(int number) const {
  return gitlab_ ? PullRequestPath(number) + "/notes"
                 : absl::StrCat(repository_, "/issues/", number, "/comments");
}

std::string Forge::CommentPath(int number, int64_t id) const {
  return gitlab_ ? absl::StrCat(CommentsPath(number), "/", id)
                 : absl::StrCat(repository_, "/issues/comments/", id);
}

}  // namespace benchwatch::alerting
