#include "services/alerting/forges/rest_api.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/model/status_macros.h"

namespace benchwatch::alerting {
namespace {

// Null if it is absent, or is an array or an object: copying one that is nested
// deeply enough would overflow the stack.
nlohmann::json ValueAt(const nlohmann::json& json, const char* pointer) {
  const nlohmann::json::json_pointer path(pointer);
  if (!json.contains(path) || json.at(path).is_structured()) return nullptr;
  return json.at(path);
}

// Gitea has no `visibility`, and calls a private owner's repository internal.
bool IsPublicRepository(const nlohmann::json& json) {
  return TextAt(json, "/visibility") == "public" ||
         !(TruthAt(json, "/private").value_or(true) ||
           TruthAt(json, "/internal").value_or(false));
}

}  // namespace

absl::Status UnexpectedAnswerError(absl::string_view action) {
  return absl::UnavailableError(
      absl::StrCat("could not ", action,
                   ": the answer is not what the forge's API sends; check the "
                   "destination's url and kind"));
}

std::string TextAt(const nlohmann::json& json, const char* pointer) {
  const nlohmann::json value = ValueAt(json, pointer);
  return value.is_string() ? value.get<std::string>() : "";
}

int64_t IntegerAt(const nlohmann::json& json, const char* pointer) {
  const nlohmann::json value = ValueAt(json, pointer);
  return value.is_number_integer() ? value.get<int64_t>() : 0;
}

std::optional<bool> TruthAt(const nlohmann::json& json, const char* pointer) {
  const nlohmann::json value = ValueAt(json, pointer);
  return value.is_boolean() ? std::optional(value.get<bool>()) : std::nullopt;
}

absl::Time TimeAt(const nlohmann::json& json, const char* pointer) {
  absl::Time time;
  const bool valid = absl::ParseTime(absl::RFC3339_full, TextAt(json, pointer),
                                     &time, nullptr);
  return valid ? time : absl::UnixEpoch();
}

absl::StatusOr<HttpResponse> RestApi::Send(const char* method,
                                           const std::string& path,
                                           const nlohmann::json& body) {
  return sender_.Send(
      {.method = method,
       .url = sender_.destination().url + path,
       .headers = {absl::StrCat("Accept: ", media_type_)},
       .body = body.is_null()
                   ? ""
                   : body.dump(-1, ' ', false,
                               nlohmann::json::error_handler_t::replace)});
}

absl::StatusOr<nlohmann::json> RestApi::Parse(const HttpResponse& response,
                                              absl::string_view action) const {
  nlohmann::json json =
      nlohmann::json::parse(response.body, nullptr, /*allow_exceptions=*/false);
  RETURN_IF_ERROR(sender_.Check(response, action, TextAt(json, "/message")));
  if (!json.is_structured()) return UnexpectedAnswerError(action);
  return absl::StatusOr<nlohmann::json>(absl::in_place, std::move(json));
}

absl::StatusOr<nlohmann::json> RestApi::Find(const std::string& path,
                                             absl::string_view action) {
  ASSIGN_OR_RETURN(const HttpResponse response, Send("GET", path));
  if (response.status != 404) return Parse(response, action);
  return absl::StatusOr<nlohmann::json>(absl::in_place, nullptr);
}

absl::StatusOr<int64_t> RestApi::ParseId(const HttpResponse& response,
                                         absl::string_view action) const {
  ASSIGN_OR_RETURN(const nlohmann::json json, Parse(response, action));
  const int64_t id = IntegerAt(json, "/id");
  if (id == 0) return UnexpectedAnswerError(action);
  return id;
}

absl::StatusOr<Account> RestApi::ParseAccount(const HttpResponse& response,
                                              const char* name_at) const {
  constexpr char kAction[] = "read the token's user";
  ASSIGN_OR_RETURN(const nlohmann::json json, Parse(response, kAction));
  Account account = {.user_id = IntegerAt(json, "/id"),
                     .name = TextAt(json, name_at)};
  if (account.user_id == 0) return UnexpectedAnswerError(kAction);
  return account;
}

absl::StatusOr<Repository> RestApi::GetRepository(const std::string& path,
                                                  const char* name_at) {
  constexpr char kAction[] = "read the repository";
  ASSIGN_OR_RETURN(const HttpResponse response, Send("GET", path));
  ASSIGN_OR_RETURN(const nlohmann::json json, Parse(response, kAction));
  Repository repository = {.id = IntegerAt(json, "/id"),
                           .name = TextAt(json, name_at),
                           .default_branch = TextAt(json, "/default_branch"),
                           .is_public = IsPublicRepository(json)};
  if (repository.id == 0 || repository.name.empty())
    return UnexpectedAnswerError(kAction);
  return repository;
}

// A repository's description has the account's role, but not the token's
// scopes. So this tries two writes that cannot succeed: a forge checks the
// rights before it looks for the commit or the pull request.
absl::Status RestApi::CheckWritable(const std::string& statuses_path,
                                    const std::string& comments_path,
                                    bool hides_refusals) {
  const auto is_refusal = [](const HttpResponse& response) {
    return response.status == 401 || response.status == 403;
  };
  const std::string no_commit(40, '0');
  ASSIGN_OR_RETURN(
      HttpResponse response,
      Send("POST", statuses_path + no_commit, {{"state", "pending"}}));
  if (hides_refusals && response.status == 404) response.status = 403;
  if (is_refusal(response)) return Parse(response, "set a status").status();
  ASSIGN_OR_RETURN(response, Send("POST", comments_path, {{"body", ""}}));
  if (is_refusal(response)) return Parse(response, "post a comment").status();
  return absl::OkStatus();
}

absl::StatusOr<bool> RestApi::HasWebhook(const std::string& path,
                                         const char* url_at,
                                         const std::string& url) {
  ASSIGN_OR_RETURN(const HttpResponse response,
                   Send("GET", path + "?per_page=100"));
  ASSIGN_OR_RETURN(const nlohmann::json list,
                   Parse(response, "list the webhooks"));
  return std::ranges::any_of(list, [&](const nlohmann::json& webhook) {
    return TextAt(webhook, url_at) == url;
  });
}

absl::Status RestApi::AddWebhook(const std::string& path,
                                 const nlohmann::json& webhook) {
  ASSIGN_OR_RETURN(const HttpResponse response, Send("POST", path, webhook));
  return ParseId(response, "add the webhook").status();
}

absl::StatusOr<PullRequest> RestApi::GetPullRequest(const std::string& path,
                                                    PullRequestParser parse) {
  constexpr char kAction[] = "read the pull request";
  ASSIGN_OR_RETURN(const HttpResponse response, Send("GET", path));
  ASSIGN_OR_RETURN(const nlohmann::json json, Parse(response, kAction));
  PullRequest pull_request = parse(json);
  if (pull_request.head.empty()) return UnexpectedAnswerError(kAction);
  return pull_request;
}

absl::StatusOr<nlohmann::json> RestApi::ListPullRequestsOfCommit(
    const std::string& path) {
  ASSIGN_OR_RETURN(const HttpResponse response, Send("GET", path));
  nlohmann::json found = nlohmann::json::array();
  // 422 is for a revision that is not even a git hash.
  if (response.status != 404 && response.status != 422) {
    ASSIGN_OR_RETURN(found, Parse(response, "find the commit's pull request"));
  }
  if (!found.is_array()) found = nlohmann::json::array({found});
  return absl::StatusOr<nlohmann::json>(absl::in_place, std::move(found));
}

absl::StatusOr<std::vector<Comment>> RestApi::ListComments(
    const std::string& path, absl::string_view text, CommentParser parse) {
  constexpr char kAction[] = "list the comments";
  // Ends a list whose every page names a next one.
  constexpr int kMostPages = 100;
  std::vector<Comment> comments;
  for (int page = 1; page <= kMostPages; ++page) {
    // The Link header's own URL is not used: behind a proxy, it can name
    // another host.
    ASSIGN_OR_RETURN(const HttpResponse response,
                     Send("GET", absl::StrCat(path, "&page=", page)));
    ASSIGN_OR_RETURN(const nlohmann::json list, Parse(response, kAction));
    if (!list.is_array()) break;
    for (const nlohmann::json& json : list) {
      Comment comment = parse(json);
      if (absl::StrContains(comment.body, text))
        comments.push_back(std::move(comment));
    }
    if (!absl::StrContains(response.Header("link"), "rel=\"next\""))
      return comments;
  }
  return UnexpectedAnswerError(kAction);
}

absl::StatusOr<std::optional<Comment>> RestApi::GetComment(
    const std::string& path, CommentParser parse) {
  ASSIGN_OR_RETURN(const HttpResponse response, Send("GET", path));
  if (response.status == 404) return std::nullopt;
  ASSIGN_OR_RETURN(const nlohmann::json json,
                   Parse(response, "read the comment"));
  return parse(json);
}

absl::StatusOr<int64_t> RestApi::AddComment(const std::string& path,
                                            const std::string& body) {
  ASSIGN_OR_RETURN(const HttpResponse response,
                   Send("POST", path, {{"body", body}}));
  return ParseId(response, "post a comment");
}

absl::Status RestApi::EditComment(const char* method, const std::string& path,
                                  const std::string& body) {
  ASSIGN_OR_RETURN(const HttpResponse response,
                   Send(method, path, {{"body", body}}));
  if (response.status == 404) {
    return absl::UnavailableError(
        "the comment has just been deleted; the next try posts a new one");
  }
  return Parse(response, "edit the comment").status();
}

}  // namespace benchwatch::alerting
