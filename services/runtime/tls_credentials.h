// TLS for the gRPC port.
#ifndef SERVICES_RUNTIME_TLS_CREDENTIALS_H_
#define SERVICES_RUNTIME_TLS_CREDENTIALS_H_

#include <memory>

#include "grpcpp/security/server_credentials.h"
#include "services/web/server_certificate.h"

namespace benchwatch::runtime {

// Each handshake uses the pair that `certificate` holds at that moment. It must
// outlive the server.
std::shared_ptr<grpc::ServerCredentials> MakeTlsCredentials(
    web::ServerCertificate& certificate);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_TLS_CREDENTIALS_H_
