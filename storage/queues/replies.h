// The tables `forge_webhooks` and `forge_replies`.
#ifndef STORAGE_QUEUES_REPLIES_H_
#define STORAGE_QUEUES_REPLIES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "storage/database/database.h"
#include "storage/queues/announcements.h"

namespace benchwatch::storage {

// A webhook that works also reports our own comments, which tests it.
struct WebhookState {
  // Whether it has ever reported a comment.
  bool heard = false;
  // Set if it has not reported our last comments: how long ago the first was.
  std::optional<absl::Duration> silence;
};

absl::StatusOr<WebhookState> LoadWebhookState(
    Transaction& transaction, const DestinationKey& destination);
// Call it before posting a comment.
absl::Status ExpectWebhookEvent(Transaction& transaction,
                                const DestinationKey& destination);
absl::Status RecordWebhookEvent(Transaction& transaction,
                                const DestinationKey& destination);

// Nothing if the reply has not been acted on.
absl::StatusOr<std::optional<std::string>> LoadAnswer(
    Transaction& transaction, const DestinationKey& destination,
    int64_t comment_id);
absl::Status SaveAnswer(Transaction& transaction,
                        const DestinationKey& destination, int64_t comment_id,
                        const std::string& answer);

struct RedPullRequest {
  std::string project;
  std::string destination;
  int number = 0;
};

// Over all projects, those that were last told of a regression or a failure,
// have had a run within `age`, and are in a repository with a webhook.
absl::StatusOr<std::vector<RedPullRequest>> ListRedPullRequests(
    Transaction& transaction, absl::Duration age);

}  // namespace benchwatch::storage

#endif  // STORAGE_QUEUES_REPLIES_H_
