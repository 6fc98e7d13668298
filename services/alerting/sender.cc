#include "services/alerting/sender.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "services/runtime/pause.h"
#include "services/runtime/relay.h"

namespace benchwatch::alerting {
namespace {

// Uses the answer's Date header if it has one, as our clock may differ.
absl::Duration TimeUntil(absl::Time time, const HttpResponse& response) {
  return time - response.Date("date").value_or(absl::Now());
}

std::optional<absl::Duration> RetryAfterOf(const HttpResponse& response) {
  if (int64_t seconds = 0;
      absl::SimpleAtoi(response.Header("retry-after"), &seconds)) {
    return absl::Seconds(seconds);
  }
  const std::optional<absl::Time> date = response.Date("retry-after");
  if (!date) return std::nullopt;
  return TimeUntil(*date, response);
}

// GitHub's headers have the prefix, and GitLab's do not.
std::optional<RateLimit> SpentQuotaOf(const HttpResponse& response) {
  for (const std::string prefix : {"x-ratelimit-", "ratelimit-"}) {
    if (response.Header(prefix + "remaining") != "0") continue;
    int64_t reset = 0;
    if (!absl::SimpleAtoi(response.Header(prefix + "reset"), &reset))
      return RateLimit();
    return RateLimit{TimeUntil(absl::FromUnixSeconds(reset), response)};
  }
  return std::nullopt;
}

// The limit that kept the request from being served, if one did.
std::optional<RateLimit> RefusingLimitOf(const HttpResponse& response) {
  const int status = response.status;
  if (status != 403 && status != 429 && status != 503) return std::nullopt;
  if (const auto length = RetryAfterOf(response)) return RateLimit{length};
  if (const auto quota = SpentQuotaOf(response)) return quota;
  // GitHub's secondary rate limit differs from a lack of rights only in its
  // text.
  const bool says_so =
      status == 403 &&
      absl::StrContains(absl::AsciiStrToLower(response.body), "rate limit");
  if (status == 429 || says_so) return RateLimit();
  return std::nullopt;
}

absl::Status RateLimitedError() {
  return model::WithReason(
      absl::ResourceExhaustedError("the destination's rate limit was reached; "
                                   "deliveries resume when it ends"),
      runtime::kQueuePaused);
}

// What the operator must do about an answer. Empty if a retry may succeed.
absl::string_view RemedyFor(int status,
                            const runtime::Destination& destination) {
  if (status / 100 == 3) {
    return "it redirects, and secrets are not sent onward; correct the url";
  }
  if (status / 100 != 4 || status == 408 || status == 409) return "";
  if (destination.kind == runtime::Destination::kSlack) {
    return "the webhook may have been revoked; replace the url";
  }
  if (status == 401 && destination.app_id != 0) {
    return "check app_id, app_key_file and the server's clock";
  }
  if (status == 401)
    return "the token is wrong, expired or revoked; replace it";
  if (status == 403) return "the token lacks a permission; grant it";
  if (!destination.IsForge())
    return status == 410 ? "the webhook is gone; correct the url" : "";
  return status == 404
             ? "check the url, the repository and that the token can see it"
             : "the forge refused the request; fix the cause that it gives";
}

}  // namespace

absl::Status NeedsOperatorError(absl::string_view message) {
  return model::WithReason(absl::FailedPreconditionError(message),
                           runtime::kNeedsOperator);
}

Sender::Sender(const runtime::Destination& destination, Credential& credential,
               std::stop_token stop)
    : destination_(destination),
      credential_(credential),
      stop_(std::move(stop)) {}

absl::StatusOr<HttpResponse> Sender::Send(const HttpRequest& request) {
  absl::StatusOr<HttpResponse> response = SendWithToken(request);
  // An App's token ends early if the App is suspended or installed again.
  if (response.ok() && response->status == 401 && credential_.Discard()) {
    return SendWithToken(request);
  }
  return response;
}

absl::StatusOr<HttpResponse> Sender::SendWithToken(HttpRequest request) {
  constexpr int kMostRedirects = 5;
  absl::StatusOr<std::string> token = credential_.GetToken();
  if (!token.ok() && !limit_) limit_ = credential_.limit();
  ASSIGN_OR_RETURN(token_, std::move(token));
  if (!token_.empty())
    request.headers.push_back("Authorization: Bearer " + token_);
  for (int redirects = 0;; ++redirects) {
    ASSIGN_OR_RETURN(HttpResponse response, SendOnce(request));
    // A 303 would have us repeat a write that has been made.
    if (!destination_.IsForge() || redirects == kMostRedirects ||
        response.status == 303 ||
        !outbound::HaveSameOrigin(response.location, destination_.url)) {
      return response;
    }
    request.url = response.location;
  }
}

absl::StatusOr<HttpResponse> Sender::SendOnce(const HttpRequest& request) {
  if (limit_) return RateLimitedError();
  const bool writes = request.method != "GET";
  // A request under way is allowed to finish. If cut off, it would be sent
  // again.
  if (stop_.stop_requested() || (writes && !WaitUntilWritable())) {
    return absl::CancelledError(
        "the server is stopping; the delivery stays queued");
  }
  absl::StatusOr<HttpResponse> response =
      outbound::Exchange(request, destination_.ca_file);
  if (writes) next_write_ = absl::Now() + destination_.write_interval;
  if (!response.ok()) return response;
  const std::optional<RateLimit> refusing = RefusingLimitOf(*response);
  limit_ = refusing ? refusing : SpentQuotaOf(*response);
  if (limit_ && limit_->length) {
    limit_->length =
        std::clamp(*limit_->length, absl::Seconds(1), absl::Hours(24));
  }
  if (refusing) return RateLimitedError();
  return response;
}

absl::Status Sender::Check(const HttpResponse& response,
                           absl::string_view action,
                           absl::string_view detail) const {
  if (response.ok()) return absl::OkStatus();
  std::string message =
      absl::StrCat("could not ", action, ": HTTP ", response.status);
  if (!detail.empty()) {
    constexpr size_t kLongestDetail = 200;
    absl::StrAppend(
        &message, " (",
        model::ToStorableText(
            absl::StrReplaceAll(detail, {{token_, "[token]"}}), kLongestDetail),
        ")");
  }
  const absl::string_view remedy = RemedyFor(response.status, destination_);
  if (remedy.empty()) return absl::UnavailableError(message);
  return NeedsOperatorError(absl::StrCat(message, ": ", remedy));
}

bool Sender::WaitUntilWritable() const {
  const absl::Duration left = next_write_ - absl::Now();
  return left <= absl::ZeroDuration() ||
         runtime::Pause(absl::Ceil(left, absl::Milliseconds(1)), stop_);
}

}  // namespace benchwatch::alerting
