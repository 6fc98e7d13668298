#include "api/client/probe.h"

#include <functional>
#include <memory>
#include <utility>

#include "absl/strings/match.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "api/client/channel.h"
#include "api/client/generic_call.h"
#include "grpcpp/security/credentials.h"
#include "grpcpp/security/tls_certificate_verifier.h"
#include "grpcpp/security/tls_credentials_options.h"
#include "grpcpp/support/byte_buffer.h"

namespace benchwatch::client {
namespace {

namespace grpc_tls = ::grpc::experimental;

struct SeenCertificate {
  absl::Mutex mutex;
  std::string pem;
};

// Notes the server's certificate, and refuses it.
class RecordingVerifier : public grpc_tls::ExternalCertificateVerifier {
 public:
  explicit RecordingVerifier(std::shared_ptr<SeenCertificate> seen)
      : seen_(std::move(seen)) {}

  bool Verify(grpc_tls::TlsCustomVerificationCheckRequest* request,
              std::function<void(grpc::Status)>,
              grpc::Status* verdict) override {
    const absl::MutexLock lock(&seen_->mutex);
    seen_->pem.assign(request->peer_cert().data(), request->peer_cert().size());
    *verdict = {grpc::UNAUTHENTICATED, "only a probe"};
    return true;
  }

  void Cancel(grpc_tls::TlsCustomVerificationCheckRequest*) override {}

 private:
  const std::shared_ptr<SeenCertificate> seen_;
};

}  // namespace

Probe ProbeServer(const std::string& address) {
  const auto seen = std::make_shared<SeenCertificate>();
  grpc_tls::TlsChannelCredentialsOptions options;
  options.set_verify_server_certs(false);
#ifndef __clang_analyzer__  // It does not see that gRPC deletes the verifier.
  options.set_certificate_verifier(
      grpc_tls::ExternalCertificateVerifier::Create<RecordingVerifier>(seen));
#endif
  // Only a call tells why its channel failed.
  grpc::ClientContext context;
  context.set_deadline(absl::ToChronoTime(absl::Now() + absl::Seconds(20)));
  const auto channel = OpenChannel(address, grpc_tls::TlsCredentials(options));
  const std::string path = "/grpc.health.v1.Health/Check";
  GenericCall<grpc::ByteBuffer> call(channel, path, context);
  call.WritesDone();
  const std::string failure = call.Finish().error_message();

  Probe probe = {.error = std::string(RootCause(failure))};
  const absl::MutexLock lock(&seen->mutex);
  if (auto parsed = tls::Certificate::Parse(seen->pem); parsed.ok()) {
    probe.certificate = *std::move(parsed);
  }
  probe.name_resolves = !absl::StrContains(failure, "DNS resolution failed");
  // An HTTPS port completes the handshake, but does not offer HTTP/2 by ALPN.
  probe.port_answers = probe.certificate || IsHandshakeFailure(failure) ||
                       absl::StrContains(failure, "ALPN");
  return probe;
}

}  // namespace benchwatch::client
