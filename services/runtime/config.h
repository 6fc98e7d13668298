// The operator's settings. Destinations and secrets come from here alone.
#ifndef SERVICES_RUNTIME_CONFIG_H_
#define SERVICES_RUNTIME_CONFIG_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "services/runtime/destinations.h"
#include "services/runtime/forge_accounts.h"

namespace benchwatch::runtime {

inline constexpr char kDefaultListen[] = "127.0.0.1:7460";
inline constexpr char kDefaultHttp[] = "127.0.0.1:7461";

struct Limits {
  // For each token, and for each address that calls without one.
  int64_t requests_per_second = 200;
  int64_t series_per_project = 1'000'000;
};

// 0 keeps them for ever.
struct Retention {
  int64_t sample_days = 0;
  // 0 keeps them as long as samples.
  int64_t profile_days = 0;
  int64_t pull_request_days = 0;
};

// The manual describes each. Empty stands for the default.
struct Config {
  std::vector<std::string> services;
  std::string database;
  std::string data_dir;
  // 0 opens none.
  int64_t database_port = 0;
  std::string listen;
  std::string http;
  std::string advertise;
  // Ends in "/", unless it is empty.
  std::string public_url;
  std::string client_address_header;
  std::string client_dir;
  std::string tls_cert;
  std::string tls_key;
  std::string tls_ca;
  std::string tls_peer_name;
  std::string operator_token_file;
  std::string metrics_token_file;
  std::string webhook_secret_file;
  // From those files, or from variables.
  std::string operator_token;
  std::string metrics_token;
  std::string webhook_secret;
  bool allow_anonymous = false;
  Limits limits;
  Retention retention;
  std::vector<Destination> destinations;
  std::vector<ForgeAccount> forges;
};

// A setting that is text: a key of the file, and a flag with dashes.
struct TextSetting {
  const char* key;
  std::string Config::* member;
  const char* value_name;
  const char* help;
};

absl::Span<const TextSetting> TextSettings();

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
