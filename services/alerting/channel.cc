#include "services/alerting/channel.h"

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
#include "services/runtime/secrets.h"

namespace benchwatch::alerting {
namespace {

// By the destination's own clock, where it tells it.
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
  // Only its words tell GitHub's secondary limit from a lack of rights.
  const bool says_so =
      status == 403 &&
      absl::StrContains(absl::AsciiStrToLower(response.body), "rate limit");
  if (status == 429 || says_so) return RateLimit();
  return std::nullopt;
}

absl::Status RateLimitedError() {
  return model::WithReason(
      absl::ResourceExhaustedError("the destination's rate limit was reached"),
      runtime::kQueuePaused);
}

// What the operator can do about an answer; empty if it may pass by itself.
absl::string_view RemedyFor(int status,
                            const runtime::Destination& destination) {
  if (status / 100 == 3)
    return "it redirects where no secret is sent; correct the url";
  if (status / 100 != 4 || status == 408 || status == 409) return "";
  if (destination.kind == runtime::Destination::kSlack) {
    return "the webhook may have been revoked; replace the url";
  }
  if (status == 401)
    return "the token is wrong, expired or revoked; replace it";
  if (status == 403) return "the token lacks a permission; grant it";
  if (!destination.IsForge())
    return status == 410 ? "the webhook is gone; correct the url" : "";
  return status == 404
             ? "check the url, the repository and that the token can see it"
             : "remove the cause";
}

}  // namespace

Channel::Channel(const runtime::Destination& destination, std::stop_token stop)
    : destination_(destination), stop_(std::move(stop)) {}

absl::StatusOr<HttpResponse> Channel::Send(HttpRequest request) {
  constexpr int kMostRedirects = 5;
  if (destination_.token_file.empty()) {
    token_ = destination_.token;
  } else {
    ASSIGN_OR_RETURN(token_, runtime::ReadSecretFile(destination_.token_file));
  }
  if (!token_.empty())
    request.headers.push_back("Authorization: Bearer " + token_);
  for (int redirects = 0;; ++redirects) {
    ASSIGN_OR_RETURN(HttpResponse response, SendOnce(request));
    // A 303 would have us repeat a write that has been made.
    if (!destination_.IsForge() || redirects == kMostRedirects ||
        response.status == 303 ||
        !HaveSameOrigin(response.location, destination_.url)) {
      return response;
    }
    request.url = response.location;
  }
}

absl::StatusOr<HttpResponse> Channel::SendOnce(const HttpRequest& request) {
  if (limit_) return RateLimitedError();
  const bool writes = request.method != "GET";
  // A stop lets a request finish: cutting it off could only make it a repeat.
  if (stop_.stop_requested() || (writes && !AwaitTurn())) {
    return absl::CancelledError("the server is stopping");
  }
  absl::StatusOr<HttpResponse> response =
      Exchange(request, destination_.ca_file);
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

absl::Status Channel::Check(const HttpResponse& response,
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
  return model::WithReason(
      absl::FailedPreconditionError(absl::StrCat(
          message, ": ", remedy, ", then run `benchwatch tasks retry`")),
      runtime::kNeedsOperator);
}

bool Channel::AwaitTurn() const {
  const absl::Duration left = next_write_ - absl::Now();
  return left <= absl::ZeroDuration() ||
         runtime::Pause(absl::Ceil(left, absl::Milliseconds(1)), stop_);
}

}  // namespace benchwatch::alerting
