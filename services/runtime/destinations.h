// Where alerts go: the [[notify]] tables of the operator's settings.
#ifndef SERVICES_RUNTIME_DESTINATIONS_H_
#define SERVICES_RUNTIME_DESTINATIONS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "core/toml/table.h"

namespace benchwatch::runtime {

// One [[notify]] table.
struct Destination {
  enum Kind { kWebhook, kSlack, kGitHub, kGitLab, kGitea };

  // Stands for it in the database and the log, as a URL can be a secret.
  std::string name;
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
  // The bytes that a webhook's requests are signed with, if not empty.
  std::string signing_key;
  // Authorities to trust in place of the system's, if not empty.
  std::string ca_file;
  // The least time between two requests that change something.
  absl::Duration write_interval;

  // As the settings spell it.
  const char* KindName() const;
  bool IsForge() const { return kind != kWebhook && kind != kSlack; }

  bool Follows(absl::string_view project_name) const {
    return project == "*" || project == project_name;
  }
};

// Also reads the secrets that they name.
absl::StatusOr<std::vector<Destination>> ReadDestinations(
    std::vector<toml::Table> tables);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_DESTINATIONS_H_
