#include "api/client/connection.h"

#include <algorithm>
#include <utility>

#include "absl/random/random.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "api/client/channel.h"
#include "api/client/errors.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/text_file.h"
#include "grpcpp/security/credentials.h"

namespace benchwatch::client {
namespace {

bool IsHost(absl::string_view host) {
  absl::string_view punctuation = ".-_";
  if (absl::ConsumePrefix(&host, "[")) {
    if (!absl::ConsumeSuffix(&host, "]")) return false;
    punctuation = ".:";
  }
  return !host.empty() && std::ranges::all_of(host, [punctuation](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains(punctuation, c);
  });
}

absl::StatusOr<std::string> CompleteAddress(const std::string& address) {
  if (IsHost(address)) {
    const absl::string_view fallback = kDefaultServer;
    return absl::StrCat(address, fallback.substr(fallback.find(':')));
  }
  const size_t colon = address.rfind(':');
  int port = 0;
  if (colon != std::string::npos && IsHost(address.substr(0, colon)) &&
      absl::SimpleAtoi(address.substr(colon + 1), &port) && port > 0 &&
      port <= 65535) {
    return absl::StrCat(address.substr(0, colon), ":", port);
  }
  return absl::InvalidArgumentError(
      absl::StrCat("the server's address ", model::Quote(address),
                   " is not HOST:PORT, such as ", kDefaultServer));
}

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> MakeCredentials(
    bool tls, const std::string& ca_file, const std::string& ca_pem) {
  if (!tls) return grpc::InsecureChannelCredentials();
  grpc::SslCredentialsOptions options = {.pem_root_certs = ca_pem};
  if (!ca_file.empty()) {
    ASSIGN_OR_RETURN(options.pem_root_certs, model::ReadTextFile(ca_file));
    if (!absl::StrContains(options.pem_root_certs, "BEGIN CERTIFICATE")) {
      return absl::InvalidArgumentError(
          ca_file +
          ": holds no PEM certificate\nGive --ca-file a file with a BEGIN "
          "CERTIFICATE line.");
    }
  }
  return grpc::SslCredentials(options);
}

std::string ReasonInTrailer(const grpc::ClientContext& context) {
  const auto& trailers = context.GetServerTrailingMetadata();
  const auto found = trailers.find(model::kReasonKey);
  if (found == trailers.end()) return "";
  return {found->second.data(), found->second.size()};
}

// A port that is open and will not talk most often differs in its use of TLS.
const char* TlsAdvice(absl::string_view message, bool tls) {
  if (!tls) {
    return absl::StrContains(message, "Socket closed") ||
                   absl::StrContains(message, "reset by peer")
               ? "\nIf it uses TLS, put https:// before its address."
               : "";
  }
  return IsHandshakeFailure(message)
             ? "\nIts certificate must name that host, and come from an "
               "authority that the system or --ca-file trusts. If it has no "
               "TLS, put http:// before its address."
             : "";
}

std::string Explain(const grpc::Status& status, bool from_benchwatch, bool tls,
                    const std::string& address, absl::Duration timeout) {
  const std::string server = "the server at " + address;
  std::string message = status.error_message();
  switch (status.error_code()) {
    case grpc::INVALID_ARGUMENT:
    case grpc::NOT_FOUND:
    case grpc::ALREADY_EXISTS:
      return message;
    case grpc::UNAVAILABLE:
      return from_benchwatch
                 ? absl::StrCat(server, " is unavailable: ", message)
                 : absl::StrCat("cannot reach ", server, ": ",
                                RootCause(message), TlsAdvice(message, tls));
    case grpc::DEADLINE_EXCEEDED:
      return absl::StrCat(
          server, " did not answer within ", absl::FormatDuration(timeout),
          "\nTry again later; the server's log may show what is slow.");
    case grpc::UNIMPLEMENTED:
      return absl::StrCat(server, " does not offer this call",
                          message.empty() ? "" : ": ", message,
                          "\nCheck that this is benchwatchd's gRPC port, and "
                          "that the server is not older than this client.");
    default:
      return absl::StrCat(server, " refused: ", message);
  }
}

// For a failure that no benchwatch server has given a reason for.
const char* ReasonOfTransport(const grpc::Status& status) {
  const std::string message = status.error_message();
  switch (status.error_code()) {
    case grpc::UNAVAILABLE:
      return IsHandshakeFailure(message) ? kCallFailed : kUnreachable;
    case grpc::RESOURCE_EXHAUSTED:
      // Unlike a message that is too large, which stays so.
      return absl::StrContains(message, "RST_STREAM") ? kOverloaded
                                                      : kCallFailed;
    default:
      return kCallFailed;
  }
}

bool IsTransient(const absl::Status& status) {
  return absl::IsUnavailable(status) ||
         model::ReasonOf(status) == "RATE_LIMITED" ||
         model::ReasonOf(status) == kOverloaded;
}

// For how long after its first failure a call is tried again.
absl::Duration RetryPeriodAfter(const absl::Status& status,
                                absl::Duration retry_for) {
  // A busy server is at work, and only has no room for one more to wait there.
  constexpr absl::Duration kRetryPeriodWhenBusy = absl::Minutes(10);
  if (!IsTransient(status) || retry_for == absl::ZeroDuration()) {
    return -absl::InfiniteDuration();
  }
  return model::ReasonOf(status) == "SERVER_BUSY"
             ? std::max(retry_for, kRetryPeriodWhenBusy)
             : retry_for;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Connection>> Connection::Create(
    Options options) {
  absl::string_view address = absl::StripSuffix(options.server, "/");
  const bool wants_tls = absl::ConsumePrefix(&address, "https://");
  const bool wants_plain =
      !wants_tls && absl::ConsumePrefix(&address, "http://");
  ASSIGN_OR_RETURN(options.server, CompleteAddress(std::string(address)));
  const bool tls = !wants_plain &&
                   (wants_tls || !options.ca_file.empty() ||
                    !options.ca_pem.empty() || !IsThisMachine(options.server));
  ASSIGN_OR_RETURN(auto credentials,
                   MakeCredentials(tls, options.ca_file, options.ca_pem));
  absl::StripAsciiWhitespace(&options.token);
  if (!std::ranges::all_of(options.token, absl::ascii_isgraph)) {
    return absl::InvalidArgumentError(
        "the token may hold only printable ASCII without spaces\nCheck the "
        "value of BENCHWATCH_TOKEN.");
  }
  return std::make_unique<Connection>(std::move(options),
                                      std::move(credentials), tls);
}

absl::Status Connection::TryOnce(absl::Duration timeout, Attempt attempt) {
  if (channel_ == nullptr) {
    channel_ = options_.channel ? options_.channel
                                : OpenChannel(options_.server, credentials_);
  }
  grpc::ClientContext context;
  context.set_deadline(absl::ToChronoTime(absl::Now() + timeout));
  absl::StatusOr<std::string> token = options_.token;
  if (token->empty() && options_.token_source) token = options_.token_source();
  if (!token.ok()) {
    return model::WithReason(token.status(), absl::IsUnavailable(token.status())
                                                 ? kUnreachable
                                                 : kCallFailed);
  }
  if (!token->empty()) context.AddMetadata("authorization", "Bearer " + *token);
  const std::stop_callback cancel(options_.stop, [&] { context.TryCancel(); });
  const grpc::Status status = attempt(channel_, &context);
  if (status.ok()) return absl::OkStatus();
  // The next try looks the name up again, and connects at once.
  if (status.error_code() == grpc::UNAVAILABLE) channel_ = nullptr;
  const std::string reason = ReasonInTrailer(context);
  return model::WithReason(
      {static_cast<absl::StatusCode>(status.error_code()),
       options_.channel
           ? status.error_message()
           : Explain(status, !reason.empty(), tls_, options_.server, timeout)},
      reason.empty() ? ReasonOfTransport(status) : reason);
}

absl::Status Connection::Call(absl::Duration timeout, Attempt attempt) {
  constexpr absl::Duration kLongestPause = absl::Seconds(10);
  absl::Status status = TryOnce(timeout, attempt);
  const absl::Time first_failure = absl::Now();
  const auto time_left = [&] {
    return first_failure + RetryPeriodAfter(status, options_.retry_for) -
           absl::Now();
  };
  for (absl::Duration pause = absl::Milliseconds(200);
       time_left() > absl::ZeroDuration();
       pause = std::min(2 * pause, kLongestPause)) {
    if (options_.on_retry) options_.on_retry();
    // Jitter keeps the jobs that one outage hit from returning all at once.
    const double jitter = absl::Uniform(absl::BitGen(), 0.5, 1.0);
    absl::SleepFor(std::min(pause * jitter, time_left()));
    status = TryOnce(timeout, attempt);
  }
  return status;
}

}  // namespace benchwatch::client
