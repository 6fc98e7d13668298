#include "services/alerting/bound_destination.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "services/runtime/rpc.h"

namespace benchwatch::alerting {

absl::Status ForgeFailed(const absl::Status& cause) {
  return model::WithReason(absl::FailedPreconditionError(
                               absl::StrCat("the forge: ", cause.message())),
                           "FORGE_FAILED");
}

absl::StatusOr<std::optional<storage::Binding>> LoadBinding(
    storage::Database& database, const std::string& project) {
  std::optional<storage::Binding> binding;
  const auto read = [&](storage::Transaction& transaction,
                        const storage::Project& found) -> absl::Status {
    ASSIGN_OR_RETURN(binding,
                     storage::FindBindingOfProject(transaction, found.id));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(runtime::ReadProject(database, project, read));
  return binding;
}

absl::StatusOr<runtime::Destination> DestinationOf(
    const runtime::Config& config, const storage::Binding& binding) {
  ASSIGN_OR_RETURN(const runtime::AllowedOwner owner,
                   runtime::RequireAllowedOwner(config.forges, binding));
  runtime::Destination destination = owner.account->access;
  // What was sent is recorded under this name, so a rename must not change it.
  destination.name = absl::StrCat(binding.forge, "#", binding.repository_id);
  destination.lane = owner.account->LaneOf(owner.name);
  destination.project = binding.project;
  destination.repository = binding.repository;
  return destination;
}

const runtime::Destination* FindOwnTable(const runtime::Config& config,
                                         const std::string& project,
                                         const runtime::Destination& forge) {
  for (const runtime::Destination& table : config.destinations) {
    if (table.project == project && table.SharesForgeWith(forge)) return &table;
  }
  return nullptr;
}

absl::StatusOr<std::vector<runtime::Destination>> ListDestinations(
    storage::Transaction& transaction, const runtime::Config& config,
    const storage::Project& project) {
  std::vector<runtime::Destination> destinations;
  for (const runtime::Destination& table : config.destinations) {
    if (table.Follows(project.name)) destinations.push_back(table);
  }
  ASSIGN_OR_RETURN(const auto binding,
                   storage::FindBindingOfProject(transaction, project.id));
  if (!binding) return destinations;
  absl::StatusOr<runtime::Destination> bound = DestinationOf(config, *binding);
  if (bound.ok() && FindOwnTable(config, project.name, *bound) == nullptr) {
    destinations.push_back(*std::move(bound));
  }
  return destinations;
}

absl::Status LinkToBoundRepository(storage::Database& database,
                                   const runtime::Config& config,
                                   storage::Binding binding,
                                   InstallationTokens& tokens,
                                   const std::stop_token& stop,
                                   std::optional<Link>& link) {
  const auto connect = [&] {
    absl::StatusOr<runtime::Destination> destination =
        DestinationOf(config, binding);
    if (!destination.ok())
      return NeedsOperatorError(destination.status().message());
    link.emplace(*std::move(destination), tokens, stop);
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(connect());
  ASSIGN_OR_RETURN(const Repository present, link->GetRepository());
  if (present.id != binding.repository_id) {
    return NeedsOperatorError(
        absl::StrCat("another repository has taken the name ",
                     model::Quote(binding.repository),
                     "; give the right one to `benchwatch bind`"));
  }
  if (present.name == binding.repository &&
      present.default_branch == binding.default_branch) {
    return absl::OkStatus();
  }
  binding.repository = present.name;
  binding.default_branch = present.default_branch;
  RETURN_IF_ERROR(database.Write([&](storage::Transaction& transaction) {
    return storage::RefreshBinding(transaction, binding);
  }));
  return connect();
}

absl::Status LinkToRepository(runtime::Runtime& runtime,
                              const std::string& project,
                              InstallationTokens& tokens,
                              std::optional<Link>& link) {
  ASSIGN_OR_RETURN(const auto binding, LoadBinding(runtime.database, project));
  for (const runtime::Destination& table : runtime.config.destinations) {
    if (!table.IsForge() || !table.Follows(project)) continue;
    link.emplace(table, tokens);
    return absl::OkStatus();
  }
  if (!binding) {
    return model::WithReason(
        absl::FailedPreconditionError("the project has no repository; choose "
                                      "one with `benchwatch bind OWNER/NAME`"),
        kNoRepository);
  }
  const absl::Status linked = LinkToBoundRepository(
      runtime.database, runtime.config, *binding, tokens, {}, link);
  return linked.ok() ? linked : ForgeFailed(linked);
}

absl::StatusOr<bool> ArePagesClosedToReaders(runtime::Runtime& runtime,
                                             const std::string& project,
                                             Link& link) {
  if (runtime.config.public_url.empty()) return false;
  ASSIGN_OR_RETURN(const bool checks_tokens, runtime.authorizer.ChecksTokens());
  if (!checks_tokens) return false;
  absl::Status readable =
      runtime.authorizer.Require({}, v1::RIGHT_READ, project);
  if (readable.ok()) return false;
  if (!absl::IsUnauthenticated(readable)) return readable;
  ASSIGN_OR_RETURN(const Repository repository, link.GetRepository());
  return repository.is_public;
}

}  // namespace benchwatch::alerting
