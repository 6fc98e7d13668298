#include "clients/setup/project.h"

#include <map>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "api/client/errors.h"
#include "benchwatch/v1/access.pb.h"
#include "benchwatch/v1/alerting.pb.h"
#include "benchwatch/v1/setup.pb.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"

namespace benchwatch::setup {
namespace {

absl::Status LocateClients(client::Client& server, WorkflowSettings& settings) {
  ASSIGN_OR_RETURN(
      const auto description,
      server.Call<v1::DescribeServerResponse>(v1::DescribeServerRequest()));
  if (description.public_url().empty() ||
      description.client_checksums().empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "jobs cannot download the client, as the server has no ",
        description.public_url().empty()
            ? "public_url\nIts operator can run `benchwatchd init`."
            : "static clients\nIts operator can install the package, or set "
              "client_dir."));
  }
  settings.client_url = description.public_url() + "client";
  // In order, so that a repetition writes the same file.
  const std::map<std::string, std::string> checksums(
      description.client_checksums().begin(),
      description.client_checksums().end());
  for (const auto& [name, checksum] : checksums) {
    settings.client_checksums.push_back(checksum);
  }
  return absl::OkStatus();
}

absl::Status RefuseOtherBinding(client::Client& server, const Remote& remote) {
  const auto project =
      server.Call<v1::CheckProjectResponse>(v1::CheckProjectRequest());
  if (absl::IsNotFound(project.status())) return absl::OkStatus();
  RETURN_IF_ERROR(project.status());
  for (const v1::RepositoryCheck& check : project->repositories()) {
    const std::string& name = check.repository().name();
    if (!check.bound() || absl::EqualsIgnoreCase(name, remote.path)) continue;
    return absl::AlreadyExistsError(absl::StrCat(
        "the project ", server.options().project, " comments on ", name,
        "\nChoose another --project, or add --force to move it to ",
        remote.path, "."));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> PrepareProject(client::Client& server,
                                           const Remote& remote, bool rebind,
                                           WorkflowSettings& settings) {
  RETURN_IF_ERROR(LocateClients(server, settings));
  if (!rebind) RETURN_IF_ERROR(RefuseOtherBinding(server, remote));
  v1::BindRepositoryRequest request;
  request.set_repository(remote.path);
  request.set_host(remote.host);
  const auto bound = server.Call<v1::BindRepositoryResponse>(request);
  if (model::ReasonOf(bound.status()) == "OWNER_NOT_ALLOWED" &&
      !remote.host.empty()) {
    return client::WithAdvice(
        bound.status(),
        absl::StrCat("The remote \"origin\" is on ", remote.host,
                     ". If it is a fork or an alias, give --repository "
                     "OWNER/NAME."));
  }
  RETURN_IF_ERROR(bound.status());
  ASSIGN_OR_RETURN(const auto project, server.Call<v1::CheckProjectResponse>(
                                           v1::CheckProjectRequest()));
  settings.project = server.options().project;
  settings.forge = bound->repository().forge();
  settings.forge_host = bound->repository().host();
  settings.audience = project.oidc_audience();
  return project.repositories().empty() ? ""
                                        : project.repositories(0).problem();
}

absl::StatusOr<std::string> ProvideCiToken(client::Client& server) {
  v1::CreateTokenRequest request;
  request.mutable_token()->set_name("ci");
  request.mutable_token()->set_right(v1::RIGHT_WRITE);
  const auto made = server.Call<v1::CreateTokenResponse>(request);
  if (absl::IsAlreadyExists(made.status())) return "";
  RETURN_IF_ERROR(made.status());
  return made->secret();
}

}  // namespace benchwatch::setup
