// A destination, with all that it takes to talk to it.
#ifndef SERVICES_ALERTING_LINK_H_
#define SERVICES_ALERTING_LINK_H_

#include <memory>
#include <optional>
#include <stop_token>
#include <utility>

#include "absl/status/statusor.h"
#include "core/model/status_macros.h"
#include "services/alerting/credential.h"
#include "services/alerting/forges/forge.h"
#include "services/alerting/sender.h"
#include "services/runtime/destinations.h"

namespace benchwatch::alerting {

// For one delivery or one call. Not thread-safe.
struct Link {
  Link(runtime::Destination to, InstallationTokens& tokens,
       const std::stop_token& stop = {})
      : destination(std::move(to)),
        credential(MakeCredential(destination, tokens, stop)),
        sender(destination, *credential, stop),
        forge(MakeForge(sender)) {}

  // Asks the forge only the first time.
  absl::StatusOr<Repository> GetRepository() {
    if (!repository) {
      ASSIGN_OR_RETURN(repository, forge->GetRepository());
    }
    return *repository;
  }

  const runtime::Destination destination;
  const std::unique_ptr<Credential> credential;
  Sender sender;
  // Null if the destination is no forge.
  const std::unique_ptr<Forge> forge;
  std::optional<Repository> repository;
};

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_LINK_H_
