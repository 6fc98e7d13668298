#include "services/runtime/repository.h"

#include <array>
#include <cstdint>
#include <ranges>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/model/status_macros.h"
#include "storage/projects/bindings.h"
#include "storage/runs/postgres_store.h"
#include "storage/runs/runs.h"

namespace benchwatch::runtime {
namespace {

report::ForgeLinks LinksOnForge(const Destination& forge,
                                const std::string& repository) {
  // GitLab's API also takes a project's number, but its pages do not.
  if (!absl::StrContains(repository, '/')) return {};
  return {forge.KindName(), absl::StrCat(forge.WebRoot(), "/", repository)};
}

// Anyone may be able to open a pull request, so its runs have no say.
absl::StatusOr<report::ForgeLinks> LinksOfNewestRuns(
    storage::Transaction& transaction, const storage::Project& project) {
  constexpr int kRunsOfAKind = 20;
  ASSIGN_OR_RETURN(const auto store,
                   storage::PostgresStore::Open(transaction, project));
  const std::vector<query::RunEntry>& entries = store.index().runs();
  std::vector<int64_t> ids;
  // Counted apart, so that a later import does not hide the CI's own runs.
  std::array<int, 2> taken = {};
  for (const query::RunEntry& entry : std::views::reverse(entries)) {
    if (entry.enters_history &&
        taken[entry.run->imported() ? 1 : 0]++ < kRunsOfAKind) {
      ids.push_back(entry.run->id());
    }
  }
  ASSIGN_OR_RETURN(const model::Runs runs,
                   storage::ListRuns(transaction, project.id, {.ids = ids}));
  return report::ForgeLinks::OfRuns(runs);
}

}  // namespace

absl::StatusOr<report::ForgeLinks> LocateRepository(
    storage::Transaction& transaction, const Config& config,
    const storage::Project& project) {
  for (const Destination& table : config.destinations) {
    if (!table.IsForge() || !table.Follows(project.name)) continue;
    report::ForgeLinks links = LinksOnForge(table, table.repository);
    if (!links.empty()) return links;
  }
  ASSIGN_OR_RETURN(const auto binding,
                   storage::FindBindingOfProject(transaction, project.id));
  if (binding) {
    const auto owner =
        FindAllowedOwner(config.forges, binding->forge, binding->repository);
    if (owner) return LinksOnForge(owner->account->access, binding->repository);
  }
  return LinksOfNewestRuns(transaction, project);
}

}  // namespace benchwatch::runtime
