#include "clients/setup/trust.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "api/client/client.h"
#include "api/client/errors.h"
#include "api/client/probe.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "core/model/text_file.h"
#include "re2/re2.h"

namespace benchwatch::setup {

absl::StatusOr<std::string> FetchPinnedCertificate(
    const client::Options& options, const std::string& fingerprint) {
  const std::string wanted =
      absl::AsciiStrToLower(absl::StrReplaceAll(fingerprint, {{":", ""}}));
  if (!RE2::FullMatch(wanted, "[0-9a-f]{64}")) {
    return absl::InvalidArgumentError(
        "--fingerprint takes a SHA-256 in 64 hexadecimal digits\n`benchwatchd "
        "init` prints it on the server.");
  }
  if (!options.ca_file.empty() || options.server.starts_with("http://")) {
    return absl::InvalidArgumentError(
        "--fingerprint goes with neither an http:// address nor a CA "
        "file\nLeave out one of them, or unset BENCHWATCH_CA_FILE.");
  }
  ASSIGN_OR_RETURN(const client::Client api, client::Client::Create(options));
  const std::string server = "the server at " + api.options().server;
  const auto failure = [](const std::string& message, const char* reason) {
    return model::WithReason(absl::UnavailableError(message), reason);
  };
  const client::Probe probe = client::ProbeServer(api.options().server);
  if (!probe.port_answers) {
    return failure(absl::StrCat("cannot reach ", server, ": ", probe.error),
                   client::kUnreachable);
  }
  if (!probe.certificate) {
    return failure(
        server +
            " does not speak gRPC over TLS\nCheck that this is "
            "benchwatchd's gRPC port, and that it has a certificate.",
        client::kCallFailed);
  }
  if (probe.certificate->Fingerprint() != wanted) {
    return failure(server +
                       " has a certificate with another fingerprint, so it was "
                       "sent nothing\nAsk its operator for the command that "
                       "`benchwatchd init` prints. If that is the one you ran, "
                       "something else answers at this address.",
                   client::kCallFailed);
  }
  if (!probe.certificate->IsSelfSigned()) {
    return absl::InvalidArgumentError(
        "an authority signed the server's certificate, so a pin would break at "
        "its renewal\nLeave out --fingerprint. If the system does not trust "
        "that authority, give --ca-file.");
  }
  return probe.certificate->Pem();
}

absl::StatusOr<std::string> CertificatesToPin(const client::Options& options) {
  if (options.ca_file.empty()) return options.ca_pem;
  ASSIGN_OR_RETURN(const std::string text,
                   model::ReadTextFile(options.ca_file));
  re2::StringPiece rest(text);
  std::string certificates;
  for (std::string block; RE2::FindAndConsume(
           &rest, "(-+BEGIN CERTIFICATE-+[^-]*-+END CERTIFICATE-+)", &block);) {
    absl::StrAppend(&certificates, block, "\n");
  }
  return certificates;
}

}  // namespace benchwatch::setup
