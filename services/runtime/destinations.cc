#include "services/runtime/destinations.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/model/digest.h"
#include "core/model/status_macros.h"
#include "core/model/text_file.h"
#include "core/model/validate.h"
#include "services/runtime/secrets.h"

namespace benchwatch::runtime {
namespace {

// How the settings of each kind of destination differ.
struct KindSettings {
  const char* name;
  // Added to a forge's url, unless that already ends with it.
  const char* api_root = "";
  // The pause between writes that the service's documentation asks for.
  double write_interval_seconds = 0;
  // Whether a repository may be in a subgroup, or be given by its number.
  bool any_repository_depth = false;
};

// In the order of Destination::Kind.
constexpr std::array kDestinationKinds = {
    KindSettings{.name = "webhook"},
    KindSettings{.name = "slack", .write_interval_seconds = 1},
    KindSettings{.name = "github", .write_interval_seconds = 1},
    KindSettings{
        .name = "gitlab", .api_root = "/api/v4", .any_repository_depth = true},
    KindSettings{.name = "gitea", .api_root = "/api/v1"}};

absl::Status CheckFollowedProject(const toml::Table& table,
                                  const Destination& destination) {
  if (destination.project == "*") {
    if (!destination.IsForge()) return absl::OkStatus();
    return table.Error("project",
                       "a repository belongs to one project; name it");
  }
  absl::Status valid = model::ValidateProjectName(destination.project);
  if (valid.ok()) return valid;
  return table.Error(
      "project",
      absl::StrCat(valid.message(), destination.IsForge()
                                        ? ""
                                        : "; give one, or \"*\" for all"));
}

bool IsRepositoryPath(const Destination& destination) {
  const std::vector<std::string> parts =
      absl::StrSplit(destination.repository, '/');
  const auto is_name = [](const std::string& part) {
    return part.find_first_not_of('.') != std::string::npos &&
           std::ranges::all_of(part, [](char c) {
             return absl::ascii_isalnum(c) || absl::StrContains("-_.", c);
           });
  };
  return (parts.size() == 2 ||
          kDestinationKinds[destination.kind].any_repository_depth) &&
         std::ranges::all_of(parts, is_name);
}

absl::Status CompleteForge(const toml::Table& table, Destination& forge) {
  if (!IsRepositoryPath(forge)) {
    return table.Error("repository", "repository must be like \"owner/name\"");
  }
  if (forge.token.empty()) {
    return table.Error(
        "token_env",
        absl::StrCat(forge.KindName(), " needs token_env or token_file"));
  }
  while (forge.url.ends_with('/')) forge.url.pop_back();
  const char* root = kDestinationKinds[forge.kind].api_root;
  if (!forge.url.ends_with(root)) forge.url += root;
  return absl::OkStatus();
}

absl::StatusOr<std::string> ReadSigningKey(toml::Table& table) {
  ASSIGN_OR_RETURN(const std::string secret, ReadNamedSecret(table, "secret"));
  constexpr size_t kShortestKey = 24;
  std::string key;
  if (secret.empty() ||
      (absl::Base64Unescape(absl::StripPrefix(secret, "whsec_"), &key) &&
       key.size() >= kShortestKey)) {
    return key;
  }
  return table.Error(table.IsText("secret_env") ? "secret_env" : "secret_file",
                     "the secret must be 24 or more bytes in Base64, as from "
                     "`openssl rand -base64 32`");
}

// Reads only the keys that the kind has, so that any other is an unknown one.
absl::Status ReadDestinationKeys(toml::Table& table, Destination& destination) {
  destination.name = table.Text("name").value_or("");
  destination.project = table.Text("project").value_or("");
  destination.url = table.Text("url").value_or("");
  destination.ca_file = table.Text("ca_file").value_or("");
  const double interval =
      table.Number("write_interval_seconds")
          .value_or(kDestinationKinds[destination.kind].write_interval_seconds);
  if (!(interval >= 0 && interval <= 60)) {
    return table.Error("write_interval_seconds",
                       "write_interval_seconds must be from 0 to 60");
  }
  destination.write_interval = absl::Seconds(interval);
  ASSIGN_OR_RETURN(const std::string url, ReadNamedSecret(table, "url"));
  if (!url.empty()) destination.url = url;
  if (destination.kind != Destination::kSlack) {
    ASSIGN_OR_RETURN(destination.token, ReadNamedSecret(table, "token"));
    destination.token_file = table.Text("token_file").value_or("");
  }
  if (destination.kind == Destination::kWebhook) {
    ASSIGN_OR_RETURN(destination.signing_key, ReadSigningKey(table));
  }
  if (destination.IsForge()) {
    destination.repository = table.Text("repository").value_or("");
  }
  return table.Finish();
}

absl::StatusOr<Destination> ReadDestination(toml::Table& table) {
  const std::string kind = table.Text("kind").value_or("");
  const auto* const known =
      std::ranges::find(kDestinationKinds, kind, &KindSettings::name);
  if (known == kDestinationKinds.end()) {
    return table.Error("kind", "kind must be one of " +
                                   absl::StrJoin(kDestinationKinds, ", ",
                                                 [](std::string* out,
                                                    const KindSettings& each) {
                                                   *out += each.name;
                                                 }));
  }
  Destination destination{.kind = static_cast<Destination::Kind>(
                              known - kDestinationKinds.begin())};
  RETURN_IF_ERROR(ReadDestinationKeys(table, destination));
  RETURN_IF_ERROR(CheckFollowedProject(table, destination));
  if (!destination.url.starts_with("https://") &&
      !destination.url.starts_with("http://")) {
    return table.Error("url", "url must start with https:// or http://");
  }
  if (!destination.ca_file.empty()) {
    const absl::Status readable =
        model::ReadTextFile(destination.ca_file).status();
    if (!readable.ok()) return table.Error("ca_file", readable.message());
  }
  if (destination.IsForge()) RETURN_IF_ERROR(CompleteForge(table, destination));
  if (destination.name.empty()) {
    const std::string digest = model::Digest()
                                   .AddText(destination.project)
                                   .AddText(destination.url)
                                   .AddText(destination.repository)
                                   .Finish();
    destination.name = absl::StrCat(kind, "-", digest.substr(0, 8));
  }
  return destination;
}

}  // namespace

const char* Destination::KindName() const {
  return kDestinationKinds[kind].name;
}

absl::StatusOr<std::vector<Destination>> ReadDestinations(
    std::vector<toml::Table> tables) {
  std::vector<Destination> destinations;
  for (toml::Table& table : tables) {
    ASSIGN_OR_RETURN(Destination destination, ReadDestination(table));
    if (std::ranges::count(destinations, destination.name, &Destination::name) >
        0) {
      return table.Error("name",
                         "an earlier destination has the same name, or the "
                         "same project and url; give each its own name");
    }
    destinations.push_back(std::move(destination));
  }
  return destinations;
}

}  // namespace benchwatch::runtime
