// The operator's settings. Destinations and secrets come from here alone.
#ifndef SERVICES_RUNTIME_CONFIG_H_
#define SERVICES_RUNTIME_CONFIG_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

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

// Empty stands for the default. Each but the last has a flag of its name.
struct Config {
  std::vector<std::string> services;
  std::string database;
  std::string data_dir;
  std::string listen;
  std::string http;
  std::string advertise;
  std::vector<Destination> destinations;
};

// Reads a TOML file, and the secrets that it names. Errors are InvalidArgument,
// with the file and the line; an unknown key is one.
absl::StatusOr<Config> ReadConfig(const std::string& path);

struct Address {
  // An IPv6 address keeps its brackets.
  std::string host;
  int port = 0;

  std::string ToString() const;
  bool IsLoopback() const;
  bool IsWildcard() const;
};

// HOST:PORT. Port 0 asks for any free one.
absl::StatusOr<Address> ParseAddress(absl::string_view text);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_CONFIG_H_
