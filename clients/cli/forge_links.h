// Where a project's commits can be browsed, for Markdown.
#ifndef CLIENTS_CLI_FORGE_LINKS_H_
#define CLIENTS_CLI_FORGE_LINKS_H_

#include "api/client/client.h"
#include "benchwatch/v1/repository.pb.h"
#include "core/report/forge_links.h"

namespace benchwatch::cli {

// Empty if the server does not know.
inline report::ForgeLinks FetchForgeLinks(client::Client& server) {
  const auto found =
      server.Call<v1::LocateRepositoryResponse>(v1::LocateRepositoryRequest());
  if (!found.ok()) return {};
  return {found->forge(), found->url()};
}

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_FORGE_LINKS_H_
