// The [[forge]] tables of the operator's settings: the owners whose
// repositories a project may be bound to, and how to reach them.
#ifndef SERVICES_RUNTIME_FORGE_ACCOUNTS_H_
#define SERVICES_RUNTIME_FORGE_ACCOUNTS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/toml/table.h"
#include "services/runtime/destinations.h"
#include "storage/projects/bindings.h"

namespace benchwatch::runtime {

// One [[forge]] table. Several may be about one forge, and then share a name.
struct ForgeAccount {
  // Has no project, repository or lane. Only alerting needs its credential.
  Destination access;
  // Users, organisations or GitLab's groups, in lower case.
  std::vector<std::string> owners;
  // Who signs the tokens of its CI jobs. Empty if they are not accepted.
  std::string oidc_issuer;

  // The queue of all that owner's repositories.
  std::string LaneOf(absl::string_view owner) const;
};

// Also reads the secrets that they name.
absl::StatusOr<std::vector<ForgeAccount>> ReadForgeAccounts(
    std::vector<toml::Table> tables);

// The owner under which the settings allow a repository.
struct AllowedOwner {
  const ForgeAccount* account = nullptr;
  std::string name;
};

// `forge` is an account's name. Of nested groups, the innermost is chosen.
std::optional<AllowedOwner> FindAllowedOwner(
    absl::Span<const ForgeAccount> accounts, absl::string_view forge,
    absl::string_view repository);

// FailedPrecondition if the settings no longer allow the bound repository.
absl::StatusOr<AllowedOwner> RequireAllowedOwner(
    absl::Span<const ForgeAccount> accounts, const storage::Binding& binding);

// The audience of the OIDC tokens that a server at that address accepts. Empty
// without an address, as a token for one server must not open another.
std::string OidcAudience(absl::string_view public_url);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_FORGE_ACCOUNTS_H_
