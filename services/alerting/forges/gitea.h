// Gitea, whose API copies GitHub's in all but what is overridden here.
#ifndef SERVICES_ALERTING_FORGES_GITEA_H_
#define SERVICES_ALERTING_FORGES_GITEA_H_

#include "services/alerting/forges/github.h"

namespace benchwatch::alerting {

class Gitea final : public GitHub {
 public:
  explicit Gitea(Sender& sender) : GitHub(sender, "application/json") {}

 private:
  const char* PullRequestsOfCommit() const override { return "/pull"; }
  bool HidesRefusedWrites() const override { return false; }
  // Gitea has no apps: a 403 means that the token lacks the scope read:user.
  bool IsRefusedAsApp(const HttpResponse& /*response*/) const override {
    return false;
  }
};

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_FORGES_GITEA_H_
