// Where alerts go: the [[notify]] tables of the operator's settings.
#ifndef SERVICES_RUNTIME_DESTINATIONS_H_
#define SERVICES_RUNTIME_DESTINATIONS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "core/toml/table.h"

namespace benchwatch::runtime {

// One [[notify]] table, or a repository of a [[forge]] table.
struct Destination {
  enum Kind { kWebhook, kSlack, kGitHub, kGitLab, kGitea };

  // Stands for it in the database and the log, as a URL can be a secret.
  std::string name;
  // Its queue in the outbox. For a [[notify]] table, that is its name.
  std::string lane;
  // A project's name, or "*".
  std::string project;
  Kind kind = kWebhook;
  // For a forge, the root of its API, with no slash at the end.
  std::string url;
  // For a forge: "owner/name".
  std::string repository;
  // Sent as a bearer token, if not empty.
  std::string token;
  // Where `token` came from, if from a file. It may since hold another.
  std::string token_file;
  // For a GitHub App, in place of a token: its id and its private key's file.
  int64_t app_id = 0;
  std::string app_key_file;
  // The bytes that a webhook's requests are signed with, if not empty.
  std::string signing_key;
  // Authorities to trust in place of the system's, if not empty.
  std::string ca_file;
  // The least time between two requests that change something.
  absl::Duration write_interval;

  // As the settings spell it.
  const char* KindName() const;
  bool IsForge() const { return kind != kWebhook && kind != kSlack; }
  bool HasCredential() const { return !token.empty() || app_id != 0; }
  // Whether both are on one forge.
  bool SharesForgeWith(const Destination& other) const;
  // The forge's host as its users know it, with any port: "github.com".
  std::string Host() const;
  // Where the forge's pages begin: "https://github.com".
  std::string WebRoot() const;

  bool Follows(absl::string_view project_name) const {
    return project == "*" || project == project_name;
  }
};

// Reads the keys that say how to reach a destination: its kind, name, address
// and credential. A key that the kind does not have is left unread.
absl::StatusOr<Destination> ReadAccess(toml::Table& table);

// Checks the url and ca_file, and adds the root of a forge's API. Call it after
// Table::Finish, so that a misspelt key is reported as such.
absl::Status CompleteAddress(const toml::Table& table,
                             Destination& destination);

// Whether `path` can name a repository on that kind of forge.
bool IsRepositoryPath(Destination::Kind kind, absl::string_view path);

// Also reads the secrets that they name.
absl::StatusOr<std::vector<Destination>> ReadDestinations(
    std::vector<toml::Table> tables);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_DESTINATIONS_H_
