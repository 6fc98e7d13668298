#include "services/alerting/credential.h"

#include "services/alerting/forges/github_app.h"
#include "services/runtime/secrets.h"

namespace benchwatch::alerting {
namespace {

// The token that the operator gave. A file is read each time, so that replacing
// the token needs no restart.
class ConfiguredToken final : public Credential {
 public:
  explicit ConfiguredToken(const runtime::Destination& destination)
      : destination_(destination) {}

  absl::StatusOr<std::string> GetToken() override {
    if (destination_.token_file.empty()) return destination_.token;
    return runtime::ReadSecretFile(destination_.token_file);
  }

 private:
  const runtime::Destination& destination_;
};

}  // namespace

std::unique_ptr<Credential> MakeCredential(
    const runtime::Destination& destination, InstallationTokens& tokens,
    const std::stop_token& stop) {
  if (destination.app_id != 0)
    return MakeAppCredential(destination, tokens, stop);
  return std::make_unique<ConfiguredToken>(destination);
}

}  // namespace benchwatch::alerting
