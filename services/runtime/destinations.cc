#include "services/runtime/destinations.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/model/digest.h"
#include "core/model/status_macros.h"
#include "core/model/validate.h"
#include "services/runtime/secrets.h"

namespace benchwatch::runtime {
namespace {

absl::StatusOr<Destination> ReadDestination(toml::Table& table) {
  Destination destination{.name = table.Text("name").value_or(""),
                          .project = table.Text("project").value_or(""),
                          .url = table.Text("url").value_or("")};
  const std::string kind = table.Text("kind").value_or("");
  const absl::StatusOr<std::string> url = ReadNamedSecret(table, "url");
  const absl::StatusOr<std::string> token = ReadNamedSecret(table, "token");
  RETURN_IF_ERROR(table.Finish());
  if (kind != "webhook") return table.Error("kind", "kind must be \"webhook\"");
  if (destination.project != "*") {
    if (absl::Status valid = model::ValidateProjectName(destination.project);
        !valid.ok()) {
      return table.Error(
          "project",
          absl::StrCat(valid.message(), "; give one, or \"*\" for all"));
    }
  }
  RETURN_IF_ERROR(url.status());
  if (!url->empty()) destination.url = *url;
  if (!absl::StartsWith(destination.url, "https://") &&
      !absl::StartsWith(destination.url, "http://")) {
    return table.Error("url", "url must start with https:// or http://");
  }
  ASSIGN_OR_RETURN(destination.token, token);
  if (destination.name.empty()) {
    const std::string digest = model::Digest()
                                   .AddText(destination.project)
                                   .AddText(destination.url)
                                   .Finish();
    destination.name = absl::StrCat(kind, "-", digest.substr(0, 8));
  }
  return destination;
}

}  // namespace

absl::StatusOr<std::vector<Destination>> ReadDestinations(
    std::vector<toml::Table> tables) {
  std::vector<Destination> destinations;
  for (toml::Table& table : tables) {
    ASSIGN_OR_RETURN(Destination destination, ReadDestination(table));
    if (std::ranges::count(destinations, destination.name, &Destination::name) >
        0) {
      return table.Error("name",
                         "an earlier destination has the same name, or the "
                         "same project and url");
    }
    destinations.push_back(std::move(destination));
  }
  return destinations;
}

}  // namespace benchwatch::runtime
