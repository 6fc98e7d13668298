// Finding out how far a connection to a server gets, without trusting it.
#ifndef API_CLIENT_PROBE_H_
#define API_CLIENT_PROBE_H_

#include <optional>
#include <string>

#include "core/tls/certificate.h"

namespace benchwatch::client {

struct Probe {
  bool name_resolves = false;
  bool port_answers = false;
  // What it presented, unverified. Nothing unless it speaks gRPC over TLS.
  std::optional<tls::Certificate> certificate;
  // Why the name or the port failed.
  std::string error;
};

// Begins a TLS handshake with HOST:PORT and breaks it off, so nothing is sent.
// It goes the way that calls do, also through a proxy.
Probe ProbeServer(const std::string& address);

}  // namespace benchwatch::client

#endif  // API_CLIENT_PROBE_H_
