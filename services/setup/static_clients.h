// The static clients that the server hands out to CI jobs.
#ifndef SERVICES_SETUP_STATIC_CLIENTS_H_
#define SERVICES_SETUP_STATIC_CLIENTS_H_

#include <map>
#include <string>
#include <vector>

#include "services/runtime/config.h"
#include "services/runtime/http.h"

namespace benchwatch::setup {

// The SHA-256 of each file in the config's client_dir, by name, from its
// SHA256SUMS. Empty if the server has no clients.
std::map<std::string, std::string> ReadClientChecksums(
    const runtime::Config& config);

// Copies the clients into the data folder, if there is one. Workflows pin their
// client's checksum, so they need that client even after an upgrade.
void KeepClients(const runtime::Config& config);

// /client/NAME, for anyone. With ?sha256=, a client that was kept.
std::vector<runtime::HttpRoute> MakeClientRoutes(const runtime::Config& config);

}  // namespace benchwatch::setup

#endif  // SERVICES_SETUP_STATIC_CLIENTS_H_
