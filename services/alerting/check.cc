#include "services/alerting/check.h"

#include <optional>

#include "absl/strings/str_cat.h"
#include "services/alerting/bound_destination.h"
#include "services/alerting/forges/github_app.h"
#include "services/alerting/link.h"
#include "services/alerting/replies/webhook_setup.h"
#include "storage/projects/bindings.h"

namespace benchwatch::alerting {
namespace {

const char* RightsNeededOn(const runtime::Destination& forge) {
  switch (forge.kind) {
    case runtime::Destination::kGitLab:
      return "The token needs the scope api, and the role Developer";
    case runtime::Destination::kGitea:
      return "The token needs the scopes write:issue, write:repository and "
             "read:user, and its account must be a collaborator who may write";
    case runtime::Destination::kGitHub:
      return "It needs write access to the repository's Pull requests and "
             "Commit statuses";
    case runtime::Destination::kWebhook:
    case runtime::Destination::kSlack:
      break;
  }
  return "";
}

// Call it once the repository has been found.
void CheckWriting(runtime::Runtime& runtime, Link& link,
                  v1::RepositoryCheck& check) {
  check.set_visible(true);
  absl::Status status = link.forge->CheckWritable();
  if (status.ok()) status = link.forge->GetOwnAccount().status();
  check.set_writable(status.ok());
  check.set_problem(absl::IsFailedPrecondition(status)
                        ? absl::StrCat(status.message(), ". ",
                                       RightsNeededOn(link.destination))
                        : std::string(status.message()));
  if (!status.ok()) return;
  const std::string& project = link.destination.project;
  const auto problem = FindReplyProblem(runtime, project, link);
  check.set_reply_problem(
      problem.value_or(std::string(problem.status().message())));
  check.set_hides_links(
      ArePagesClosedToReaders(runtime, project, link).value_or(false));
}

v1::RepositoryCheck CheckTable(runtime::Runtime& runtime,
                               const runtime::Destination& table,
                               InstallationTokens& tokens) {
  Link link(table, tokens);
  const absl::StatusOr<Repository> found = link.GetRepository();
  v1::RepositoryCheck check;
  *check.mutable_repository() =
      DescribeRepository(table, found.ok() ? found->id : 0);
  check.set_problem(std::string(found.status().message()));
  if (found.ok()) CheckWriting(runtime, link, check);
  return check;
}

v1::RepositoryCheck CheckBinding(runtime::Runtime& runtime,
                                 const storage::Binding& binding,
                                 InstallationTokens& tokens) {
  std::optional<Link> link;
  const absl::Status found = LinkToBoundRepository(
      runtime.database, runtime.config, binding, tokens, {}, link);
  v1::RepositoryCheck check;
  check.set_bound(true);
  check.mutable_repository()->set_name(binding.repository);
  if (link) {
    *check.mutable_repository() =
        DescribeRepository(link->destination, binding.repository_id);
  }
  check.set_problem(std::string(found.message()));
  if (found.ok()) CheckWriting(runtime, *link, check);
  return check;
}

// Empty if the project's jobs can use OIDC.
std::string WhyNoOidc(const runtime::Config& config,
                      const std::optional<storage::Binding>& binding) {
  if (!binding) {
    return "the project is bound to no repository; run `benchwatch bind "
           "OWNER/NAME`";
  }
  const auto owner = runtime::RequireAllowedOwner(config.forges, *binding);
  if (!owner.ok()) return std::string(owner.status().message());
  if (owner->account->oidc_issuer.empty())
    return "the server's [[forge]] table has no oidc_issuer";
  return config.public_url.empty()
             ? "the server has no public_url, which is the audience"
             : "";
}

}  // namespace

absl::StatusOr<std::string> CheckForgeAccount(
    const runtime::ForgeAccount& account) {
  if (account.access.app_id != 0) return CheckApp(account.access);
  InstallationTokens unused;
  ASSIGN_OR_RETURN(const Account own,
                   Link(account.access, unused).forge->GetOwnAccount());
  return own.name;
}

absl::Status CheckProject(runtime::Runtime& runtime, InstallationTokens& tokens,
                          const v1::CheckProjectRequest& request,
                          v1::CheckProjectResponse* response) {
  const runtime::Config& config = runtime.config;
  ASSIGN_OR_RETURN(const auto binding,
                   LoadBinding(runtime.database, request.project()));
  if (binding)
    *response->add_repositories() = CheckBinding(runtime, *binding, tokens);
  for (const runtime::Destination& table : config.destinations) {
    if (table.IsForge() && table.Follows(request.project())) {
      *response->add_repositories() = CheckTable(runtime, table, tokens);
    }
  }
  response->set_public_url(config.public_url);
  response->set_oidc_problem(WhyNoOidc(config, binding));
  if (response->oidc_problem().empty()) {
    response->set_oidc_audience(runtime::OidcAudience(config.public_url));
  }
  return absl::OkStatus();
}

v1::Repository DescribeRepository(const runtime::Destination& destination,
                                  int64_t id) {
  v1::Repository repository;
  repository.set_forge(destination.KindName());
  repository.set_host(destination.Host());
  repository.set_name(destination.repository);
  repository.set_id(id);
  return repository;
}

}  // namespace benchwatch::alerting
