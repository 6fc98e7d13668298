// Gitea, whose API copies GitHub's in all but what is overridden here.
#ifndef SERVICES_ALERTING_FORGES_GITEA_H_
#define SERVICES_ALERTING_FORGES_GITEA_H_

#include <string>

#include "services/alerting/forges/github.h"

namespace benchwatch::alerting {

class Gitea final : public GitHub {
 public:
  explicit Gitea(Sender& sender) : GitHub(sender, "application/json") {}

  absl::StatusOr<bool> MayAuthorWrite(const Comment& comment) override;
  absl::StatusOr<std::string> WhyRightsAreHidden() override;

 private:
  // Gitea tells a user's rights only to the repository's admins. Others can
  // list its assignees: those who may write, but also the members of any team
  // that may read its pull requests.
  absl::StatusOr<bool> AreAssigneesWriters();
  absl::StatusOr<bool> IsAdmin();

  nlohmann::json DescribeWebhook() const override;
  const char* PullRequestsOfCommit() const override { return "/pull"; }
  bool HidesRefusedWrites() const override { return false; }
  // Gitea has no apps: a 403 means that the token lacks the scope read:user.
  bool IsRefusedAsApp(const HttpResponse& /*response*/) const override {
    return false;
  }
};

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_FORGES_GITEA_H_
