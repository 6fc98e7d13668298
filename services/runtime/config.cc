#include "services/runtime/config.h"

#include <initializer_list>
#include <optional>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "core/model/hosts.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/text_file.h"
#include "core/toml/table.h"
#include "re2/re2.h"

namespace benchwatch::runtime {
namespace {

constexpr TextSetting kTextSettings[] = {
    {"database", &Config::database, "URL",
     "A PostgreSQL to use; also BENCHWATCH_DATABASE [a private one]"},
    {"data_dir", &Config::data_dir, "DIR",
     "Where the private PostgreSQL lives\n[~/.local/share/benchwatchd; for "
     "root, /var/lib/benchwatch]"},
    {"listen", &Config::listen, "HOST:PORT",
     "The gRPC address [127.0.0.1:7460]"},
    {"http", &Config::http, "HOST:PORT",
     "The address of the pages and /metrics [127.0.0.1:7461]"},
    {"advertise", &Config::advertise, "HOST:PORT",
     "How other benchwatchd processes reach this one [as --listen]"},
    {"public_url", &Config::public_url, "URL",
     "How people reach the pages, for links in alerts [no links]"},
    {"client_address_header", &Config::client_address_header, "NAME",
     "The header in which a proxy names each caller, such as\nX-Real-IP, for "
     "the rate limit [none]"},
    {"client_dir", &Config::client_dir, "DIR",
     "The static clients to hand out under /client/\n[share/benchwatch/client "
     "of this installation]"},
    {"tls_cert", &Config::tls_cert, "FILE",
     "The certificate chain for both ports, in PEM [no TLS]"},
    {"tls_key", &Config::tls_key, "FILE", "Its private key"},
    {"tls_ca", &Config::tls_ca, "FILE",
     "Who signed the other processes' certificates [the system's list]"},
    {"tls_peer_name", &Config::tls_peer_name, "NAME",
     "The name in those certificates [the host that each advertises]"},
    {"operator_token_file", &Config::operator_token_file, "FILE",
     "Holds a secret with all rights, which turns on the checking\nof tokens; "
     "also BENCHWATCH_OPERATOR_TOKEN"},
    {"metrics_token_file", &Config::metrics_token_file, "FILE",
     "Holds a secret for /metrics alone; also BENCHWATCH_METRICS_TOKEN"},
    {"webhook_secret_file", &Config::webhook_secret_file, "FILE",
     "Holds the secret of the forges' webhooks, which turns on\nreplies; also "
     "BENCHWATCH_WEBHOOK_SECRET"},
};

// Reads a table whose keys are all whole numbers in one range.
absl::Status ReadCounts(
    std::optional<toml::Table> table, int64_t lowest, int64_t highest,
    std::initializer_list<std::pair<const char*, int64_t*>> targets) {
  if (!table) return absl::OkStatus();
  for (const auto& [key, target] : targets) {
    *target = table->Integer(key).value_or(*target);
    if (*target < lowest || *target > highest) {
      return table->Error(
          key, absl::StrCat(key, " must be from ", lowest, " to ", highest));
    }
  }
  return table->Finish();
}

// A syntax error quotes the text at which it arose, which may be in a password.
absl::StatusOr<toml::Table> ParseWithoutQuoting(const std::string& text) {
  absl::StatusOr<toml::Table> root = toml::Table::Parse(text);
  if (root.ok()) return root;
  std::string message(root.status().message());
  RE2::Replace(&message, R"((?s)(, saw '| '\\).*)", "");
  return absl::InvalidArgumentError(message);
}

absl::Status ParseConfig(const std::string& text, Config& config) {
  ASSIGN_OR_RETURN(toml::Table root, ParseWithoutQuoting(text));
  for (const TextSetting& setting : kTextSettings) {
    config.*setting.member = root.Text(setting.key).value_or("");
  }
  config.database_port = root.Integer("database_port").value_or(0);
  if (config.database_port < 0 || config.database_port > 65535) {
    return root.Error("database_port", "database_port must be from 0 to 65535");
  }
  config.services = root.Texts("services");
  config.allow_anonymous = root.Boolean("allow_anonymous").value_or(false);
  RETURN_IF_ERROR(
      ReadCounts(root.Child("limits"), 1, 1'000'000'000,
                 {{"requests_per_second", &config.limits.requests_per_second},
                  {"series_per_project", &config.limits.series_per_project}}));
  RETURN_IF_ERROR(
      ReadCounts(root.Child("retention"), 0, 36'500,
                 {{"sample_days", &config.retention.sample_days},
                  {"profile_days", &config.retention.profile_days},
                  {"pull_request_days", &config.retention.pull_request_days}}));
  ASSIGN_OR_RETURN(config.destinations,
                   ReadDestinations(root.Children("notify")));
  ASSIGN_OR_RETURN(config.forges, ReadForgeAccounts(root.Children("forge")));
  return root.Finish();
}

}  // namespace

absl::Span<const TextSetting> TextSettings() { return kTextSettings; }

absl::StatusOr<Config> ReadConfig(const std::string& path) {
  ASSIGN_OR_RETURN(const std::string text, model::ReadTextFile(path));
  Config config;
  RETURN_IF_ERROR(At(path, ParseConfig(text, config)));
  return config;
}

std::string Address::ToString() const { return absl::StrCat(host, ":", port); }

bool Address::IsLoopback() const { return model::IsLoopbackHost(host); }

bool Address::IsWildcard() const { return host == "0.0.0.0" || host == "[::]"; }

absl::StatusOr<Address> ParseAddress(absl::string_view text) {
  const size_t colon = text.rfind(':');
  Address address{std::string(text.substr(0, colon))};
  if (colon == absl::string_view::npos || colon == 0 ||
      !absl::SimpleAtoi(text.substr(colon + 1), &address.port) ||
      address.port < 0 || address.port > 65535) {
    return absl::InvalidArgumentError(absl::StrCat(
        model::Quote(text), " is not HOST:PORT, such as 127.0.0.1:7460"));
  }
  return address;
}

}  // namespace benchwatch::runtime
