// The table `outbox`: work that is committed with the result that caused it.
#ifndef STORAGE_QUEUES_OUTBOX_H_
#define STORAGE_QUEUES_OUTBOX_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "google/protobuf/message_lite.h"
#include "storage/database/database.h"

namespace benchwatch::storage {

// Tasks of different queues never wait for each other.
struct Queue {
  std::string topic;
  std::string lane;
};

// Replaces any task of the queue with the same subject. If that one is being
// worked on, this one waits for it. It locks the task, so call it last.
absl::Status Enqueue(Transaction& transaction, int64_t project_id,
                     const Queue& queue, const std::string& subject,
                     const google::protobuf::MessageLite& payload);

// The same for a task that is due only after `delay`. A task that it replaces,
// and that is due already, stays due.
absl::Status EnqueueAfter(Transaction& transaction, int64_t project_id,
                          const Queue& queue, const std::string& subject,
                          const google::protobuf::MessageLite& payload,
                          absl::Duration delay);

// The right to work on a task until its lease ends.
struct Claim {
  int64_t project_id = 0;
  int64_t id = 0;
  int64_t generation = 0;
  int64_t number = 0;
  // Including this one.
  int attempts = 0;
  std::string subject;
  std::string encoded_payload;

  absl::Status ParsePayload(google::protobuf::MessageLite* message) const {
    return Field(encoded_payload).ParseInto(message);
  }
};

// The queue's longest-due task that no one holds, if there is one.
absl::StatusOr<std::optional<Claim>> ClaimTask(Transaction& transaction,
                                               const Queue& queue,
                                               absl::Duration lease);

// Whether the queue is neither paused nor being worked on by any replica. That
// stays so until the transaction ends, for all who ask here before they claim.
absl::StatusOr<bool> ReserveIdleQueue(Transaction& transaction,
                                      const Queue& queue);

// With no `length`, for a minute, and twice as long each time that another
// pause follows at once, up to an hour.
absl::Status PauseQueue(Transaction& transaction, const Queue& queue,
                        std::optional<absl::Duration> length);

// These four do nothing if the task has since been claimed by another. If it
// was replaced meanwhile, the last three leave its replacement due.
absl::Status RenewLease(Transaction& transaction, const Claim& claim,
                        absl::Duration lease);
absl::Status CompleteTask(Transaction& transaction, const Claim& claim);
// With no `retry_after`, the task is parked.
absl::Status FailTask(Transaction& transaction, const Claim& claim,
                      const absl::Status& error,
                      std::optional<absl::Duration> retry_after);

// Gives the task back, and does not count the try.
absl::Status PostponeTask(Transaction& transaction, const Claim& claim,
                          const absl::Status& cause);

struct TaskState {
  int64_t id = 0;
  Queue queue;
  std::string subject;
  int attempts = 0;
  std::string last_error;
  bool parked = false;
  absl::Time create_time;
  // Set while its queue is paused.
  std::optional<absl::Time> resume_time;
};

// By id. An empty `topic` means all.
absl::StatusOr<std::vector<TaskState>> ListTasks(Transaction& transaction,
                                                 int64_t project_id,
                                                 const std::string& topic,
                                                 int64_t from_id, int limit);

// Makes one task, or with no id all of them, due now. Returns how many.
absl::StatusOr<int> RetryTasks(Transaction& transaction, int64_t project_id,
                               std::optional<int64_t> id);

// Drops the project's tasks in all lanes whose names begin with `prefix`.
absl::Status DropTasks(Transaction& transaction, int64_t project_id,
                       const std::string& prefix);

struct Backlog {
  std::string topic;
  int64_t waiting = 0;
  int64_t parked = 0;
  // Of the oldest task that is not parked.
  double age_seconds = 0;
};

// Over all projects, for each topic that has tasks.
absl::StatusOr<std::vector<Backlog>> MeasureBacklog(Transaction& transaction);

}  // namespace benchwatch::storage

#endif  // STORAGE_QUEUES_OUTBOX_H_
