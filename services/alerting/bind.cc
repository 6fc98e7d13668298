#include "services/alerting/bind.h"

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/model/reason.h"
#include "core/model/text.h"
#include "core/model/validate.h"
#include "services/alerting/bound_destination.h"
#include "services/alerting/check.h"
#include "services/alerting/link.h"
#include "services/runtime/log.h"
#include "storage/projects/bindings.h"
#include "storage/queues/outbox.h"

namespace benchwatch::alerting {
namespace {

// A git remote over SSH has another port than the API, or none.
bool IsHostOf(const runtime::Destination& forge, const std::string& host) {
  return absl::StartsWithIgnoreCase(forge.Host() + ":", host + ":");
}

// The request's repository, with the credential that the settings have for it.
absl::StatusOr<runtime::Destination> ChooseForge(
    const runtime::Config& config, const v1::BindRepositoryRequest& request) {
  std::set<const runtime::ForgeAccount*> candidates;
  std::vector<std::string> allowed;
  for (const runtime::ForgeAccount& account : config.forges) {
    const runtime::Destination& forge = account.access;
    allowed.push_back(absl::StrCat(absl::StrJoin(account.owners, ", "), " on ",
                                   forge.Host()));
    const auto owner = runtime::FindAllowedOwner(config.forges, forge.name,
                                                 request.repository());
    if (owner && (request.host().empty() || IsHostOf(forge, request.host()))) {
      candidates.insert(owner->account);
    }
  }
  if (candidates.size() == 1) {
    runtime::Destination destination = (*candidates.begin())->access;
    destination.repository = request.repository();
    return destination;
  }
  const std::string choices =
      absl::StrCat("the server allows ",
                   allowed.empty() ? "no owner" : absl::StrJoin(allowed, "; "));
  if (!candidates.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("several forges have that owner: ", choices,
                     ". Choose one with --host"));
  }
  return model::WithReason(
      absl::FailedPreconditionError(absl::StrCat(
          model::Quote(request.repository()),
          " is not OWNER/NAME of an allowed owner: ", choices,
          ". Its operator can add one to `owners` in a [[forge]] table")),
      "OWNER_NOT_ALLOWED");
}

// It does not name the other project, which may be private.
absl::Status RepositoryTaken(const Repository& repository) {
  return model::WithReason(
      absl::AlreadyExistsError(absl::StrCat(
          "another project has the repository ", model::Quote(repository.name),
          "; its admin or the server's operator can release it")),
      "REPOSITORY_TAKEN");
}

// A table may have an earlier name of the repository, or its number.
absl::StatusOr<bool> NamesRepository(const runtime::Destination& table,
                                     const Repository& repository,
                                     InstallationTokens& tokens) {
  if (absl::EqualsIgnoreCase(table.repository, repository.name) ||
      table.repository == absl::StrCat(repository.id)) {
    return true;
  }
  const absl::StatusOr<Repository> named =
      Link(table, tokens).forge->GetRepository();
  // A table that leads nowhere holds no repository.
  if (absl::IsFailedPrecondition(named.status())) return false;
  if (!named.ok()) return ForgeFailed(named.status());
  return named->id == repository.id;
}

absl::Status CheckAgainstTables(const runtime::Config& config,
                                const std::string& project,
                                const runtime::Destination& forge,
                                const Repository& repository,
                                InstallationTokens& tokens) {
  if (const runtime::Destination* own = FindOwnTable(config, project, forge)) {
    ASSIGN_OR_RETURN(const bool same,
                     NamesRepository(*own, repository, tokens));
    if (!same) {
      return model::WithReason(
          absl::FailedPreconditionError(absl::StrCat(
              "a [[notify]] table gives this project the repository ",
              model::Quote(own->repository),
              "; bind that one, or ask the server's operator to remove the "
              "table")),
          "PROJECT_HAS_REPOSITORY");
    }
  }
  for (const runtime::Destination& table : config.destinations) {
    if (table.project == project || !table.SharesForgeWith(forge)) continue;
    ASSIGN_OR_RETURN(const bool taken,
                     NamesRepository(table, repository, tokens));
    if (taken) return RepositoryTaken(repository);
  }
  return absl::OkStatus();
}

// What was queued for the old repository must not reach a later one.
absl::Status Unbind(storage::Transaction& transaction,
                    const storage::Binding& old) {
  RETURN_IF_ERROR(storage::DeleteBinding(transaction, old.project_id));
  return storage::DropTasks(transaction, old.project_id, old.forge + "/");
}

absl::Status StoreBinding(storage::Transaction& transaction,
                          const std::string& project_name,
                          const std::string& forge,
                          const Repository& repository) {
  ASSIGN_OR_RETURN(const storage::Project project,
                   storage::FindOrCreateProject(transaction, project_name));
  RETURN_IF_ERROR(transaction.Hold(storage::Lock::kAlerts, project.id));
  const storage::Binding binding = {
      .project_id = project.id,
      .forge = forge,
      .repository_id = repository.id,
      .repository = repository.name,
      .default_branch = repository.default_branch};
  ASSIGN_OR_RETURN(const auto old,
                   storage::FindBindingOfProject(transaction, project.id));
  if (old && old->forge == forge && old->repository_id == repository.id) {
    return storage::RefreshBinding(transaction, binding);
  }
  if (old) RETURN_IF_ERROR(Unbind(transaction, *old));
  ASSIGN_OR_RETURN(const bool inserted,
                   storage::InsertBinding(transaction, binding));
  return inserted ? absl::OkStatus() : RepositoryTaken(repository);
}

absl::Status RemoveBinding(storage::Transaction& transaction,
                           const storage::Project& project) {
  RETURN_IF_ERROR(transaction.Hold(storage::Lock::kAlerts, project.id));
  ASSIGN_OR_RETURN(const auto old,
                   storage::FindBindingOfProject(transaction, project.id));
  return old ? Unbind(transaction, *old) : absl::OkStatus();
}

}  // namespace

absl::Status BindRepository(runtime::Runtime& runtime,
                            InstallationTokens& tokens,
                            const v1::BindRepositoryRequest& request,
                            v1::BindRepositoryResponse* response) {
  RETURN_IF_ERROR(model::ValidateProjectName(request.project()));
  if (request.remove() != request.repository().empty()) {
    return absl::InvalidArgumentError(
        "give either a repository as OWNER/NAME, or `remove`");
  }
  if (request.remove()) {
    return runtime::WriteProject(runtime.database, request.project(),
                                 RemoveBinding);
  }

  const runtime::Config& config = runtime.config;
  ASSIGN_OR_RETURN(runtime::Destination forge, ChooseForge(config, request));
  const absl::StatusOr<Repository> repository =
      Link(forge, tokens).forge->GetRepository();
  if (!repository.ok()) return ForgeFailed(repository.status());
  // The name may redirect to a repository that has moved to another owner.
  RETURN_IF_ERROR(
      runtime::RequireAllowedOwner(
          config.forges, {.forge = forge.name, .repository = repository->name})
          .status());
  RETURN_IF_ERROR(CheckAgainstTables(config, request.project(), forge,
                                     *repository, tokens));
  RETURN_IF_ERROR(
      runtime.database.Write([&](storage::Transaction& transaction) {
        return StoreBinding(transaction, request.project(), forge.name,
                            *repository);
      }));
  runtime::Log(
      runtime::Severity::kInfo, "repository bound",
      {{"project", request.project()}, {"repository", repository->name}});
  forge.repository = repository->name;
  *response->mutable_repository() = DescribeRepository(forge, repository->id);
  return absl::OkStatus();
}

}  // namespace benchwatch::alerting
