#include "services/outbound/http.h"

#include <curl/curl.h>

#include <memory>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace benchwatch::outbound {
namespace {

size_t KeepBody(char* data, size_t, size_t size, void* response) {
  // A page of the longest comments is about half of this.
  constexpr size_t kLargestBody = 64 << 20;
  std::string& body = static_cast<HttpResponse*>(response)->body;
  if (body.size() + size > kLargestBody) return 0;
  body.append(data, size);
  return size;
}

size_t KeepHeader(char* data, size_t, size_t size, void* response) {
  const std::pair<absl::string_view, absl::string_view> parts =
      absl::StrSplit(absl::string_view(data, size), absl::MaxSplits(':', 1));
  std::string& value = static_cast<HttpResponse*>(response)
                           ->headers[absl::AsciiStrToLower(parts.first)];
  absl::StrAppend(&value, value.empty() ? "" : ", ",
                  absl::StripAsciiWhitespace(parts.second));
  return size;
}

// Empty for what is no URL.
std::string OriginOf(const std::string& address) {
  const std::unique_ptr<CURLU, void (*)(CURLU*)> url(curl_url(),
                                                     curl_url_cleanup);
  if (curl_url_set(url.get(), CURLUPART_URL, address.c_str(), 0) != CURLUE_OK)
    return "";
  std::string origin;
  for (const CURLUPart part :
       {CURLUPART_SCHEME, CURLUPART_HOST, CURLUPART_PORT}) {
    char* text = nullptr;
    if (curl_url_get(url.get(), part, &text, CURLU_DEFAULT_PORT) != CURLUE_OK)
      return "";
    absl::StrAppend(&origin, absl::AsciiStrToLower(text), " ");
    curl_free(text);
  }
  return origin;
}

absl::StatusOr<HttpResponse> PerformExchange(CURL* curl) {
  HttpResponse response;
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, KeepBody);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &response);
  curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, KeepHeader);
  curl_easy_setopt(curl, CURLOPT_HEADERDATA, &response);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  if (const CURLcode code = curl_easy_perform(curl); code != CURLE_OK) {
    return absl::UnavailableError(
        absl::StrCat(curl_easy_strerror(code),
                     "; if this lasts, check the destination's url, its "
                     "ca_file and the network"));
  }
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  response.status = static_cast<int>(status);
  char* location = nullptr;
  curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &location);
  if (location != nullptr) response.location = location;
  return response;
}

}  // namespace

std::string HttpResponse::Header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

std::optional<absl::Time> HttpResponse::Date(const std::string& name) const {
  const time_t seconds = curl_getdate(Header(name).c_str(), nullptr);
  if (seconds < 0) return std::nullopt;
  return absl::FromTimeT(seconds);
}

absl::StatusOr<HttpResponse> Exchange(const HttpRequest& request,
                                      const std::string& ca_file) {
  static const CURLcode initialized = curl_global_init(CURL_GLOBAL_DEFAULT);
  const std::unique_ptr<CURL, void (*)(CURL*)> curl(
      initialized == CURLE_OK ? curl_easy_init() : nullptr, curl_easy_cleanup);
  if (!curl) {
    return absl::InternalError("libcurl did not start; restart the server");
  }
  curl_slist* headers = curl_slist_append(nullptr, "Expect:");
  const absl::Cleanup free_headers = [&headers] {
    curl_slist_free_all(headers);
  };
  for (const std::string& header : request.headers) {
    headers = curl_slist_append(headers, header.c_str());
  }
  if (!request.body.empty()) {
    headers = curl_slist_append(headers, "Content-Type: application/json");
    curl_easy_setopt(curl.get(), CURLOPT_POSTFIELDS, request.body.c_str());
  }
  if (!ca_file.empty()) {
    curl_easy_setopt(curl.get(), CURLOPT_CAINFO, ca_file.c_str());
    curl_easy_setopt(curl.get(), CURLOPT_CAPATH, nullptr);
  }
  curl_easy_setopt(curl.get(), CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_CUSTOMREQUEST, request.method.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_USERAGENT, "benchwatch");
  curl_easy_setopt(curl.get(), CURLOPT_HTTPHEADER, headers);
  curl_easy_setopt(curl.get(), CURLOPT_TIMEOUT,
                   static_cast<long>(absl::ToInt64Seconds(request.timeout)));
  return PerformExchange(curl.get());
}

bool HaveSameOrigin(const std::string& first, const std::string& second) {
  const std::string origin = OriginOf(first);
  return !origin.empty() && origin == OriginOf(second);
}

}  // namespace benchwatch::outbound
