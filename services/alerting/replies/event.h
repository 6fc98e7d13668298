// What a forge's webhook sends: its signature, and the comment that it reports.
#ifndef SERVICES_ALERTING_REPLIES_EVENT_H_
#define SERVICES_ALERTING_REPLIES_EVENT_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "services/runtime/destinations.h"
#include "services/runtime/http.h"

namespace benchwatch::alerting {

// The kind of forge that says it sent the request, if one does.
std::optional<runtime::Destination::Kind> SenderOfEvent(
    const runtime::HttpRequest& request);

// Whether that forge signed the request with `secret`, which is not empty.
bool IsEventSigned(runtime::Destination::Kind forge,
                   const runtime::HttpRequest& request, const std::string& body,
                   const std::string& secret);

// A comment on a pull request was written, edited or deleted.
struct CommentEvent {
  int64_t repository_id = 0;
  std::string repository;
  int pull_request = 0;
  int64_t comment_id = 0;
  bool is_new = false;
  std::string body;
};

// Nothing for any other event.
absl::StatusOr<std::optional<CommentEvent>> ParseCommentEvent(
    runtime::Destination::Kind forge, const std::string& body);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_REPLIES_EVENT_H_
