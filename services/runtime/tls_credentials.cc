// gRPC's FileWatcherCertificateProvider would serve a half-written pair, and
// its C++ API has no other way to replace a certificate. Its C API has one.
#include "services/runtime/tls_credentials.h"

#include <string>

#include "grpc/grpc.h"
#include "grpc/grpc_security.h"

namespace benchwatch::runtime {
namespace {

grpc_ssl_certificate_config_reload_status FetchKeyPair(
    void* certificate, grpc_ssl_server_certificate_config** config) {
  const tls::PemPair pem =
      static_cast<web::ServerCertificate*>(certificate)->pem();
  const grpc_ssl_pem_key_cert_pair pair = {pem.key.c_str(), pem.chain.c_str()};
  // gRPC insists on roots for clients' certificates, though it asks for none.
  *config =
      grpc_ssl_server_certificate_config_create(pem.chain.c_str(), &pair, 1);
  return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW;
}

class RenewableCredentials : public grpc::ServerCredentials {
 public:
  explicit RenewableCredentials(web::ServerCertificate& certificate)
      : certificate_(certificate) {}

  void SetAuthMetadataProcessor(
      const std::shared_ptr<grpc::AuthMetadataProcessor>&) override {}

 private:
  int AddPortToServer(const std::string& address,
                      grpc_server* server) override {
    grpc_server_credentials* credentials =
        grpc_ssl_server_credentials_create_with_options(
            grpc_ssl_server_credentials_create_options_using_config_fetcher(
                GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE, FetchKeyPair,
                &certificate_));
    const int port =
        grpc_server_add_http2_port(server, address.c_str(), credentials);
    grpc_server_credentials_release(credentials);
    return port;
  }

  web::ServerCertificate& certificate_;
};

}  // namespace

std::shared_ptr<grpc::ServerCredentials> MakeTlsCredentials(
    web::ServerCertificate& certificate) {
  return std::make_shared<RenewableCredentials>(certificate);
}

}  // namespace benchwatch::runtime
