#include "services/runtime/config.h"

#include <toml++/toml.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/model/digest.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/validate.h"

namespace benchwatch::runtime {
namespace {

template <typename... Parts>
absl::Status LineError(const toml::source_region& place,
                       const Parts&... message) {
  return absl::InvalidArgumentError(
      absl::StrCat("line ", place.begin.line, ": ", message...));
}

// Reads the table's texts. A null target marks a key that the caller reads.
absl::Status ReadTexts(const toml::table& table,
                       const std::map<std::string, std::string*>& targets) {
  for (const auto& [key, node] : table) {
    const auto target = targets.find(std::string(key.str()));
    if (target == targets.end()) {
      const auto name = [](std::string* out, const auto& entry) {
        out->append(entry.first);
      };
      return LineError(
          key.source(), "unknown key ", model::Quote(std::string(key.str())),
          "; the keys here are ", absl::StrJoin(targets, ", ", name));
    }
    if (target->second == nullptr) continue;
    if (!node.is_string()) {
      return LineError(node.source(), target->first, " must be text in quotes");
    }
    *target->second = node.as_string()->get();
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ReadSecret(const toml::table& table,
                                       const std::string& variable,
                                       const std::string& path) {
  std::string secret;
  if (!variable.empty()) {
    if (const char* value = std::getenv(variable.c_str())) secret = value;
  } else if (!path.empty()) {
    std::ifstream file(path);
    std::getline(file, secret, '\0');
  } else {
    return secret;
  }
  absl::StripAsciiWhitespace(&secret);
  const std::string source = variable.empty()
                                 ? "the file " + model::Quote(path)
                                 : "the variable " + model::Quote(variable);
  if (secret.empty()) {
    return LineError(table.source(), source, " is empty or cannot be read");
  }
  if (!std::ranges::all_of(secret, absl::ascii_isgraph)) {
    return LineError(table.source(), source, " must hold one word of ASCII");
  }
  return secret;
}

absl::StatusOr<Destination> ReadDestination(const toml::table& table) {
  Destination destination;
  std::string kind, url_env, token_env, token_file;
  RETURN_IF_ERROR(ReadTexts(table, {{"name", &destination.name},
                                    {"project", &destination.project},
                                    {"kind", &kind},
                                    {"url", &destination.url},
                                    {"url_env", &url_env},
                                    {"token_env", &token_env},
                                    {"token_file", &token_file}}));
  if (kind != "webhook") {
    return LineError(table.source(), "kind must be \"webhook\"");
  }
  if (destination.project != "*") {
    if (absl::Status valid = model::ValidateProjectName(destination.project);
        !valid.ok()) {
      return LineError(table.source(), valid.message(),
                       "; give one, or \"*\" for all");
    }
  }
  if (!url_env.empty()) {
    ASSIGN_OR_RETURN(destination.url, ReadSecret(table, url_env, ""));
  }
  if (!absl::StartsWith(destination.url, "https://") &&
      !absl::StartsWith(destination.url, "http://")) {
    return LineError(table.source(), "url must start with https:// or http://");
  }
  ASSIGN_OR_RETURN(destination.token, ReadSecret(table, token_env, token_file));
  if (destination.name.empty()) {
    const std::string digest = model::Digest()
                                   .AddText(destination.project)
                                   .AddText(destination.url)
                                   .Finish();
    destination.name = absl::StrCat(kind, "-", digest.substr(0, 8));
  }
  return destination;
}

absl::Status ReadDestinations(const toml::node& node, Config& config) {
  if (!node.is_array_of_tables()) {
    return LineError(node.source(), "write each destination as [[notify]]");
  }
  for (const toml::node& table : *node.as_array()) {
    ASSIGN_OR_RETURN(Destination destination,
                     ReadDestination(*table.as_table()));
    if (std::ranges::count(config.destinations, destination.name,
                           &Destination::name) > 0) {
      return LineError(table.source(),
                       "an earlier destination has the same name, or the same "
                       "project and url");
    }
    config.destinations.push_back(std::move(destination));
  }
  return absl::OkStatus();
}

absl::Status ParseConfig(const std::string& text, Config& config) {
  toml::table root;
  try {
    root = toml::parse(text);
  } catch (const toml::parse_error& error) {
    return LineError(error.source(), std::string(error.description()));
  }
  RETURN_IF_ERROR(ReadTexts(root, {{"database", &config.database},
                                   {"data_dir", &config.data_dir},
                                   {"listen", &config.listen},
                                   {"http", &config.http},
                                   {"advertise", &config.advertise},
                                   {"services", nullptr},
                                   {"notify", nullptr}}));
  if (const toml::node* services = root.get("services")) {
    if (!services->is_array() ||
        !services->is_homogeneous(toml::node_type::string)) {
      return LineError(services->source(), "services must be a list of names");
    }
    for (const toml::node& name : *services->as_array()) {
      config.services.push_back(name.as_string()->get());
    }
  }
  const toml::node* notify = root.get("notify");
  return notify ? ReadDestinations(*notify, config) : absl::OkStatus();
}

}  // namespace

absl::StatusOr<Config> ReadConfig(const std::string& path) {
  std::ifstream file(path);
  std::string text;
  std::getline(file, text, '\0');
  if (!file.eof()) {
    return absl::InvalidArgumentError(path + ": cannot be read as text");
  }
  Config config;
  RETURN_IF_ERROR(At(path, ParseConfig(text, config)));
  return config;
}

std::string Address::ToString() const { return absl::StrCat(host, ":", port); }

bool Address::IsLoopback() const {
  return host == "localhost" || host == "[::1]" ||
         absl::StartsWith(host, "127.");
}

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
