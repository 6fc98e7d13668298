// One request to the HTTP API: who makes it, and what it may use.
#ifndef SERVICES_HTTP_API_CALL_H_
#define SERVICES_HTTP_API_CALL_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "api/client/client.h"
#include "benchwatch/v1/right.pb.h"
#include "services/runtime/http.h"
#include "services/runtime/runtime.h"
#include "services/web/server.h"
#include "storage/database/fair_pool.h"
#include "storage/database/memory_budget.h"

namespace benchwatch::http_api {

inline constexpr char kJson[] = "application/json";
// One JSON message a line.
inline constexpr char kJsonLines[] = "application/x-ndjson";

// What the requests of one process share, fairly between projects.
struct Resources {
  // Together fewer than the HTTP server has threads for, so that it can still
  // refuse. Callers without a token count apart, by host, so that the readers
  // of a public project cannot keep its jobs from reporting.
  storage::FairPool places{
      {.capacity = 128, .busy_message = "too many HTTP calls are under way"}};
  storage::FairPool anonymous_places{
      {.capacity = 48,
       .busy_message = "too many calls without a token are under way"}};
  // Bodies wait in temporary files, so that a slow sender holds no memory.
  storage::FairPool disk{{.capacity = int64_t{2} << 30,
                          .busy_message = "too many uploads are arriving"}};
  // A request takes its share of this once, before it makes any call. It could
  // otherwise wait for a call whose handler waits for it.
  storage::MemoryBudget parsing{128 << 20};
  storage::MemoryBudget merging{128 << 20};
};

class Call {
 public:
  Call(runtime::Runtime& runtime, Resources& resources,
       const runtime::HttpRequest& request, web::Stream& stream)
      : runtime_(runtime),
        resources_(resources),
        request_(request),
        stream_(stream) {}

  const runtime::HttpRequest& request() const { return request_; }
  web::Stream& stream() { return stream_; }
  Resources& resources() { return resources_; }

  // Call first. Finds out who calls, and counts that many requests against
  // their rate, as calls within this process are not counted.
  absl::Status Admit(int requests = 1);
  const runtime::Caller& caller() const { return identity_.caller; }
  // Empty if the caller has no token, or one for all projects.
  std::string own_project() const { return caller().project.value_or(""); }

  // Only refuses early what the authorizing proxy would refuse later.
  absl::Status Require(v1::Right right, absl::string_view project);

  // From now on, this call counts towards the share of its token's project. For
  // the operator that is `project`, which may be empty if it is not known yet.
  absl::Status CountTowards(const std::string& project);
  // The name of that share.
  const std::string& account() const { return account_; }

  // The API with the caller's token. Its calls end if the caller hangs up.
  absl::StatusOr<client::Client> Connect(const std::string& project);

  // Adds to an answer that may be of any length. What has gathered is sent
  // whenever that is worth it.
  absl::Status Append(const char* content_type, absl::string_view text);
  // What is left of that answer, for the handler to return.
  runtime::HttpResponse Rest();

 private:
  runtime::Runtime& runtime_;
  Resources& resources_;
  const runtime::HttpRequest& request_;
  web::Stream& stream_;
  runtime::Identity identity_;
  std::string account_;
  std::optional<storage::FairPool::Share> place_;
  runtime::HttpResponse unsent_;
};

// Keeps an answer out of caches, and from being taken for a page.
runtime::HttpResponse WithApiHeaders(runtime::HttpResponse response);

}  // namespace benchwatch::http_api

#endif  // SERVICES_HTTP_API_CALL_H_
