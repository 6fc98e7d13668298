#include "services/alerting/forges/forge.h"

#include "services/alerting/forges/gitea.h"
#include "services/alerting/forges/github.h"
#include "services/alerting/forges/gitlab.h"

namespace benchwatch::alerting {

std::unique_ptr<Forge> MakeForge(Sender& sender) {
  switch (sender.destination().kind) {
    case runtime::Destination::kGitHub:
      return std::make_unique<GitHub>(sender);
    case runtime::Destination::kGitLab:
      return std::make_unique<GitLab>(sender);
    case runtime::Destination::kGitea:
      return std::make_unique<Gitea>(sender);
    case runtime::Destination::kWebhook:
    case runtime::Destination::kSlack:
      break;
  }
  return nullptr;
}

}  // namespace benchwatch::alerting
