#include "services/ingestion/queued_work.h"

#include "absl/strings/match.h"
#include "benchwatch/v1/alerting.pb.h"
#include "benchwatch/v1/statistics.pb.h"
#include "services/runtime/topics.h"
#include "storage/runs/rewrite.h"

namespace benchwatch::ingestion {
namespace {

template <typename Message>
bool EditPayload(storage::QueuedTask& task, const std::string& project,
                 absl::FunctionRef<bool(Message&)> edit) {
  Message message;
  if (!message.ParseFromString(task.payload)) return true;
  const std::string before = storage::BytesOf(message);
  message.set_project(project);
  if (!edit(message)) return false;
  if (std::string after = storage::BytesOf(message); after != before) {
    task.payload = std::move(after);
  }
  return true;
}

bool EditTask(const TaskEdits& edits, storage::QueuedTask& task) {
  if (task.topic == runtime::kAnalyzeTopic) {
    task.subject = edits.project;
    return EditPayload<v1::AnalyzeRunsRequest>(task, edits.project,
                                               [](auto&) { return true; });
  }
  if (task.topic == runtime::kAnnounceTopic) {
    return EditPayload<v1::AnnounceIncidentRequest>(
        task, edits.project,
        [&](auto& request) { return edits.keeps_branch(request.branch()); });
  }
  if (absl::StartsWith(task.subject, runtime::kPullRequestSubject)) {
    return EditPayload<v1::AnnouncePullRequestRequest>(
        task, edits.project, [&](auto& request) {
          return edits.keeps_pull_request(request.pull_request());
        });
  }
  if (absl::StartsWith(task.subject, runtime::kReplySubject)) {
    return EditPayload<v1::ReplyTask>(task, edits.project, [&](auto& reply) {
      return edits.keeps_pull_request(reply.pull_request());
    });
  }
  return EditPayload<v1::Notification>(
      task, edits.project, [&](auto& notification) {
        return edits.incident(*notification.mutable_incident());
      });
}

}  // namespace

absl::Status EditQueuedWork(storage::Transaction& transaction,
                            int64_t project_id, const TaskEdits& edits) {
  return storage::RewriteTasks(
      transaction, project_id,
      [&](storage::QueuedTask& task) { return EditTask(edits, task); });
}

}  // namespace benchwatch::ingestion
