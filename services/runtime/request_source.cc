#include "services/runtime/request_source.h"

#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "re2/re2.h"

namespace benchwatch::runtime {
namespace {

// As a browser writes it: with no path, user or default port.
std::string OriginOfUrl(absl::string_view url) {
  std::string scheme;
  std::string host;
  if (!RE2::PartialMatch(std::string(url), "^(https?)://(?:[^/]*@)?([^/?#]*)",
                         &scheme, &host)) {
    return "";
  }
  return absl::StrCat(
      scheme, "://",
      absl::StripSuffix(host, scheme == "https" ? ":443" : ":80"));
}

}  // namespace

RequestSource SourceOfRequest(const HttpRequest& request,
                              absl::string_view public_url) {
  const std::string site = request.Header("Sec-Fetch-Site");
  if (site == "same-origin") return RequestSource::kOwnPage;
  // The user asked for it, and no page.
  if (site == "none") return RequestSource::kUnknown;
  if (!site.empty()) return RequestSource::kOtherSite;
  const std::string origin = request.Header("Origin");
  if (origin.empty()) return RequestSource::kUnknown;
  const std::string host = request.Header("Host");
  return origin == "http://" + host || origin == "https://" + host ||
                 absl::EqualsIgnoreCase(origin, OriginOfUrl(public_url))
             ? RequestSource::kOwnPage
             : RequestSource::kOtherSite;
}

}  // namespace benchwatch::runtime
