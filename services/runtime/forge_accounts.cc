#include "services/runtime/forge_accounts.h"

#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/model/digest.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"

namespace benchwatch::runtime {
namespace {

std::string IssuerOfGitHub(const Destination& forge) {
  absl::string_view root = forge.url;
  if (absl::ConsumeSuffix(&root, "/api/v3"))
    return absl::StrCat(root, "/_services/token");
  const std::string host = forge.Host();
  if (host == "github.com")
    return "https://token.actions.githubusercontent.com";
  return host.ends_with(".ghe.com") ? "https://token.actions." + host : "";
}

std::string UsualIssuer(const Destination& forge) {
  switch (forge.kind) {
    case Destination::kGitHub:
      return IssuerOfGitHub(forge);
    case Destination::kGitLab:
      return std::string(absl::StripSuffix(forge.url, "/api/v4"));
    case Destination::kGitea:
    case Destination::kWebhook:
    case Destination::kSlack:
      break;
  }
  return "";
}

absl::StatusOr<ForgeAccount> ReadForgeAccount(toml::Table& table) {
  ForgeAccount account;
  ASSIGN_OR_RETURN(account.access, ReadAccess(table));
  Destination& access = account.access;
  if (!access.IsForge())
    return table.Error("kind", "kind must be github, gitlab or gitea");
  account.owners = table.Texts("owners");
  const std::optional<std::string> given_issuer = table.Text("oidc_issuer");
  RETURN_IF_ERROR(table.Finish());
  RETURN_IF_ERROR(CompleteAddress(table, access));
  account.oidc_issuer = given_issuer.value_or(UsualIssuer(access));
  const auto is_owner = [&](const std::string& owner) {
    return IsRepositoryPath(access.kind, owner + "/name");
  };
  if (account.owners.empty() || !absl::c_all_of(account.owners, is_owner)) {
    return table.Error(
        "owners",
        "owners must list users, organisations or groups, as in [\"acme\"]");
  }
  for (std::string& owner : account.owners) absl::AsciiStrToLower(&owner);
  if (const std::string& issuer = account.oidc_issuer;
      !issuer.empty() && !issuer.starts_with("https://") &&
      !issuer.starts_with("http://")) {
    return table.Error("oidc_issuer",
                       "oidc_issuer must start with https:// or http://, or be "
                       "\"\" to accept no OIDC tokens");
  }
  if (absl::StrContains(access.name, '/'))
    return table.Error("name", "name must have no slash");
  if (access.name.empty()) {
    const std::string digest =
        model::Digest().AddText(absl::AsciiStrToLower(access.url)).Finish();
    access.name = absl::StrCat(access.KindName(), "-", digest.substr(0, 8));
  }
  return account;
}

// A repository is known by its forge's name and its number there. So a forge
// must have one name, and an issuer must speak for one forge.
absl::Status CheckAgainstEarlier(const toml::Table& table,
                                 const ForgeAccount& account,
                                 const ForgeAccount& earlier) {
  const bool same_forge = account.access.SharesForgeWith(earlier.access);
  if (same_forge != (account.access.name == earlier.access.name)) {
    return table.Error("name",
                       "two [[forge]] tables must have the same name if they "
                       "have the same url, and only then");
  }
  if (!same_forge && !account.oidc_issuer.empty() &&
      account.oidc_issuer == earlier.oidc_issuer) {
    return table.Error("oidc_issuer",
                       "an earlier [[forge]] with another url has the same "
                       "oidc_issuer; give each forge its own");
  }
  const auto repeated = absl::c_find_first_of(account.owners, earlier.owners);
  if (same_forge && repeated != account.owners.end()) {
    return table.Error(
        "owners",
        absl::StrCat("an earlier [[forge]] has the owner ",
                     model::Quote(*repeated), " already; remove one"));
  }
  return absl::OkStatus();
}

}  // namespace

std::string ForgeAccount::LaneOf(absl::string_view owner) const {
  return absl::StrCat(access.name, "/", owner);
}

absl::StatusOr<std::vector<ForgeAccount>> ReadForgeAccounts(
    std::vector<toml::Table> tables) {
  std::vector<ForgeAccount> accounts;
  for (toml::Table& table : tables) {
    ASSIGN_OR_RETURN(ForgeAccount account, ReadForgeAccount(table));
    for (const ForgeAccount& earlier : accounts) {
      RETURN_IF_ERROR(CheckAgainstEarlier(table, account, earlier));
    }
    accounts.push_back(std::move(account));
  }
  return accounts;
}

std::optional<AllowedOwner> FindAllowedOwner(
    absl::Span<const ForgeAccount> accounts, absl::string_view forge,
    absl::string_view repository) {
  AllowedOwner found;
  for (const ForgeAccount& account : accounts) {
    if (account.access.name != forge ||
        !IsRepositoryPath(account.access.kind, repository)) {
      continue;
    }
    for (const std::string& owner : account.owners) {
      if (owner.size() > found.name.size() &&
          absl::StartsWithIgnoreCase(repository, owner + "/")) {
        found = {&account, owner};
      }
    }
  }
  if (found.account == nullptr) return std::nullopt;
  return found;
}

absl::StatusOr<AllowedOwner> RequireAllowedOwner(
    absl::Span<const ForgeAccount> accounts, const storage::Binding& binding) {
  if (auto owner =
          FindAllowedOwner(accounts, binding.forge, binding.repository)) {
    return *std::move(owner);
  }
  return model::WithReason(
      absl::FailedPreconditionError(
          absl::StrCat("no [[forge]] table allows the owner of ",
                       model::Quote(binding.repository),
                       "; the server's operator can add it to `owners`")),
      "OWNER_NOT_ALLOWED");
}

std::string OidcAudience(absl::string_view public_url) {
  return std::string(absl::StripSuffix(public_url, "/"));
}

}  // namespace benchwatch::runtime
