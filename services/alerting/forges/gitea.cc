#include "services/alerting/forges/gitea.h"

#include <algorithm>

#include "core/model/status_macros.h"

namespace benchwatch::alerting {

absl::StatusOr<bool> Gitea::MayAuthorWrite(const Comment& comment) {
  ASSIGN_OR_RETURN(const bool is_admin, IsAdmin());
  if (is_admin) return GitHub::MayAuthorWrite(comment);
  ASSIGN_OR_RETURN(const bool conclusive, AreAssigneesWriters());
  if (!conclusive) return false;
  ASSIGN_OR_RETURN(
      const nlohmann::json assignees,
      api().Find(repository_path() + "/assignees", "list who may write"));
  return std::ranges::any_of(assignees, [&](const nlohmann::json& user) {
    return IntegerAt(user, "/id") == comment.author_id;
  });
}

absl::StatusOr<std::string> Gitea::WhyRightsAreHidden() {
  ASSIGN_OR_RETURN(const bool conclusive, AreAssigneesWriters());
  if (conclusive) return "";
  ASSIGN_OR_RETURN(const bool is_admin, IsAdmin());
  if (is_admin) return "";
  return "a team may only read this repository, so Gitea tells only its admins "
         "who may write; make the server's account an admin of it";
}

absl::StatusOr<bool> Gitea::AreAssigneesWriters() {
  ASSIGN_OR_RETURN(const HttpResponse response,
                   api().Send("GET", repository_path() + "/teams"));
  // A user's repository has no teams.
  if (response.status == 405) return true;
  if (response.status == 403) return false;
  ASSIGN_OR_RETURN(const nlohmann::json teams,
                   api().Parse(response, "list the repository's teams"));
  return std::ranges::all_of(teams, [](const nlohmann::json& team) {
    const std::string right = TextAt(team, "/units_map/repo.code");
    return right == "write" || right == "admin" || right == "owner";
  });
}

absl::StatusOr<bool> Gitea::IsAdmin() {
  ASSIGN_OR_RETURN(const nlohmann::json repository,
                   api().Find(repository_path(), "read the repository"));
  return TruthAt(repository, "/permissions/admin").value_or(false);
}

nlohmann::json Gitea::DescribeWebhook() const {
  return {{"type", "gitea"},
          {"events", nlohmann::json::array({"pull_request_comment"})}};
}

}  // namespace benchwatch::alerting
