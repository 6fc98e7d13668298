#include "services/alerting/credential.h"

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
    const runtime::Destination& destination) {
  return std::make_unique<ConfiguredToken>(destination);
}

}  // namespace benchwatch::alerting
