#include "services/runtime/destinations.h"

#include <algorithm>
#include <array>
#include <optional>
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
#include "re2/re2.h"
#include "services/runtime/jwt.h"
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

absl::Status ReadApp(toml::Table& table, Destination& destination) {
  const std::optional<int64_t> id = table.Integer("app_id");
  destination.app_key_file = table.Text("app_key_file").value_or("");
  if (!id && destination.app_key_file.empty()) return absl::OkStatus();
  destination.app_id = id.value_or(0);
  if (destination.app_id <= 0 || destination.app_key_file.empty() ||
      !destination.token.empty()) {
    return table.Error("app_id",
                       "a GitHub App needs app_id, which is a number, and "
                       "app_key_file, and takes no token");
  }
  const absl::Status usable = SignJwt("{}", destination.app_key_file).status();
  return usable.ok() ? usable : table.Error("app_key_file", usable.message());
}

absl::Status ReadSecrets(toml::Table& table, Destination& destination) {
  if (destination.kind != Destination::kSlack) {
    ASSIGN_OR_RETURN(destination.token, ReadNamedSecret(table, "token"));
    destination.token_file = table.Text("token_file").value_or("");
  }
  if (destination.kind == Destination::kWebhook) {
    ASSIGN_OR_RETURN(destination.signing_key, ReadSigningKey(table));
  }
  return destination.kind == Destination::kGitHub ? ReadApp(table, destination)
                                                  : absl::OkStatus();
}

absl::StatusOr<Destination> ReadDestination(toml::Table& table) {
  ASSIGN_OR_RETURN(Destination destination, ReadAccess(table));
  destination.project = table.Text("project").value_or("");
  if (destination.IsForge()) {
    destination.repository = table.Text("repository").value_or("");
  }
  RETURN_IF_ERROR(table.Finish());
  RETURN_IF_ERROR(CheckFollowedProject(table, destination));
  RETURN_IF_ERROR(CompleteAddress(table, destination));
  if (destination.IsForge()) {
    if (!IsRepositoryPath(destination.kind, destination.repository)) {
      return table.Error("repository",
                         "repository must be like \"owner/name\"");
    }
    if (!destination.HasCredential()) {
      return table.Error("token_env",
                         absl::StrCat(destination.KindName(),
                                      " needs token_env or token_file"));
    }
  }
  if (destination.name.empty()) {
    const std::string digest = model::Digest()
                                   .AddText(destination.project)
                                   .AddText(destination.url)
                                   .AddText(destination.repository)
                                   .Finish();
    destination.name =
        absl::StrCat(destination.KindName(), "-", digest.substr(0, 8));
  }
  destination.lane = destination.name;
  return destination;
}

}  // namespace

const char* Destination::KindName() const {
  return kDestinationKinds[kind].name;
}

bool Destination::SharesForgeWith(const Destination& other) const {
  return kind == other.kind && absl::EqualsIgnoreCase(url, other.url);
}

std::string Destination::Host() const {
  std::string host;
  RE2::PartialMatch(url, "://(?:[^/]*@)?([^/]*)", &host);
  absl::AsciiStrToLower(&host);
  const bool has_api_host = kind == kGitHub && !url.ends_with("/api/v3");
  return has_api_host ? std::string(absl::StripPrefix(host, "api.")) : host;
}

std::string Destination::WebRoot() const {
  std::string scheme;
  std::string path;
  RE2::FullMatch(url, R"((https?://)[^/]*(.*?)(?:/api/v\d)?)", &scheme, &path);
  return scheme + Host() + path;
}

absl::StatusOr<Destination> ReadAccess(toml::Table& table) {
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
  Destination destination{.name = table.Text("name").value_or(""),
                          .kind = static_cast<Destination::Kind>(
                              known - kDestinationKinds.begin())};
  const double interval = table.Number("write_interval_seconds")
                              .value_or(known->write_interval_seconds);
  if (!(interval >= 0 && interval <= 60)) {
    return table.Error("write_interval_seconds",
                       "write_interval_seconds must be from 0 to 60");
  }
  destination.write_interval = absl::Seconds(interval);
  RETURN_IF_ERROR(ReadSecrets(table, destination));
  destination.url = table.Text("url").value_or("");
  ASSIGN_OR_RETURN(const std::string secret_url, ReadNamedSecret(table, "url"));
  if (!secret_url.empty()) destination.url = secret_url;
  destination.ca_file = table.Text("ca_file").value_or("");
  return destination;
}

absl::Status CompleteAddress(const toml::Table& table,
                             Destination& destination) {
  std::string& url = destination.url;
  if (!url.starts_with("https://") && !url.starts_with("http://")) {
    return table.Error("url", "url must start with https:// or http://");
  }
  if (destination.IsForge()) {
    while (url.ends_with('/')) url.pop_back();
    const char* root = kDestinationKinds[destination.kind].api_root;
    if (!url.ends_with(root)) url += root;
  }
  if (destination.ca_file.empty()) return absl::OkStatus();
  const absl::Status readable =
      model::ReadTextFile(destination.ca_file).status();
  return readable.ok() ? readable : table.Error("ca_file", readable.message());
}

bool IsRepositoryPath(Destination::Kind kind, absl::string_view path) {
  const std::vector<std::string> parts = absl::StrSplit(path, '/');
  const auto is_name = [](const std::string& part) {
    return part.find_first_not_of('.') != std::string::npos &&
           std::ranges::all_of(part, [](char c) {
             return absl::ascii_isalnum(c) || absl::StrContains("-_.", c);
           });
  };
  return (parts.size() == 2 || kDestinationKinds[kind].any_repository_depth) &&
         std::ranges::all_of(parts, is_name);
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
