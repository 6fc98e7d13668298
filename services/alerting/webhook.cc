#include "services/alerting/webhook.h"

#include <curl/curl.h>

#include <memory>
#include <string>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "core/model/json.h"
#include "core/model/status_macros.h"
#include "services/runtime/log.h"

namespace benchwatch::alerting {
namespace {

size_t DiscardBody(char*, size_t size, size_t count, void*) {
  return size * count;
}

absl::Status Post(const std::string& url,
                  const std::vector<std::string>& headers,
                  const std::string& body) {
  constexpr long kTimeoutSeconds = 10;
  static const CURLcode initialized = curl_global_init(CURL_GLOBAL_DEFAULT);
  const std::unique_ptr<CURL, void (*)(CURL*)> curl(
      initialized == CURLE_OK ? curl_easy_init() : nullptr, curl_easy_cleanup);
  if (!curl) return absl::InternalError("libcurl did not start");
  curl_slist* list = nullptr;
  const absl::Cleanup free_list = [&list] { curl_slist_free_all(list); };
  for (const std::string& header : headers) {
    list = curl_slist_append(list, header.c_str());
  }
  curl_easy_setopt(curl.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_HTTPHEADER, list);
  curl_easy_setopt(curl.get(), CURLOPT_POSTFIELDS, body.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, DiscardBody);
  curl_easy_setopt(curl.get(), CURLOPT_TIMEOUT, kTimeoutSeconds);
  curl_easy_setopt(curl.get(), CURLOPT_NOSIGNAL, 1L);
  if (const CURLcode code = curl_easy_perform(curl.get()); code != CURLE_OK) {
    return absl::UnavailableError(curl_easy_strerror(code));
  }
  long status = 0;
  curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
  if (status / 100 == 2) return absl::OkStatus();
  return absl::UnavailableError(absl::StrCat("it answered HTTP ", status));
}

}  // namespace

absl::Status SendToWebhook(const runtime::Destination& destination,
                           const v1::Notification& notification) {
  std::vector<std::string> headers = {
      "Content-Type: application/json", "User-Agent: benchwatch",
      "Expect:", "Benchwatch-Event: " + notification.event(),
      "Benchwatch-Delivery: " + notification.delivery_id()};
  if (!destination.token.empty()) {
    headers.push_back("Authorization: Bearer " + destination.token);
  }
  RETURN_IF_ERROR(Post(destination.url, headers, model::ToJson(notification)));
  runtime::Log(runtime::Severity::kInfo, "delivered",
               {{"project", notification.project()},
                {"destination", destination.name},
                {"event", notification.event()},
                {"incident", notification.incident().id()}});
  return absl::OkStatus();
}

}  // namespace benchwatch::alerting
