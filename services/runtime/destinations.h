// Where alerts go: the [[notify]] tables of the operator's settings.
#ifndef SERVICES_RUNTIME_DESTINATIONS_H_
#define SERVICES_RUNTIME_DESTINATIONS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/toml/table.h"

namespace benchwatch::runtime {

// One [[notify]] table.
struct Destination {
  // Stands for it in the database and the log, as a URL can be a secret.
  std::string name;
  // A project's name, or "*".
  std::string project;
  std::string url;
  // Sent as a bearer token, if not empty.
  std::string token;

  bool Follows(absl::string_view project_name) const {
    return project == "*" || project == project_name;
  }
};

// Also reads the secrets that they name.
absl::StatusOr<std::vector<Destination>> ReadDestinations(
    std::vector<toml::Table> tables);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_DESTINATIONS_H_
