#include "services/alerting/tasks.h"

#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/model/reason.h"
#include "core/model/times.h"
#include "services/runtime/rpc.h"
#include "storage/queues/outbox.h"

namespace benchwatch::alerting {

absl::Status ListTasks(storage::Database& database,
                       const v1::ListTasksRequest& request,
                       v1::ListTasksResponse* response) {
  ASSIGN_OR_RETURN(const auto paging, runtime::Paging::Of(request));
  const auto read = [&](storage::Transaction& transaction,
                        const storage::Project& project) -> absl::Status {
    ASSIGN_OR_RETURN(std::vector<storage::TaskState> tasks,
                     storage::ListTasks(transaction, project.id, "",
                                        paging.from_id(), paging.size() + 1));
    if (std::ssize(tasks) > paging.size()) {
      response->set_next_page_token(paging.Token({{.id = tasks.back().id}}));
      tasks.pop_back();
    }
    for (const storage::TaskState& state : tasks) {
      v1::Task& task = *response->add_tasks();
      task.set_id(state.id);
      task.set_topic(state.queue.topic);
      task.set_subject(state.queue.lane.empty()
                           ? state.subject
                           : state.subject + " to " + state.queue.lane);
      task.set_attempts(state.attempts);
      task.set_last_error(state.last_error);
      task.set_parked(state.parked);
      *task.mutable_create_time() = model::ToProto(state.create_time);
      if (state.resume_time) {
        *task.mutable_resume_time() = model::ToProto(*state.resume_time);
      }
    }
    return absl::OkStatus();
  };
  return runtime::ReadProject(database, request.project(), read);
}

absl::Status RetryTasks(storage::Database& database,
                        const v1::RetryTasksRequest& request,
                        v1::RetryTasksResponse* response) {
  std::optional<int64_t> id;
  if (request.task_id() != 0) id = request.task_id();
  const auto retry = [&](storage::Transaction& transaction,
                         const storage::Project& project) -> absl::Status {
    ASSIGN_OR_RETURN(const int count,
                     storage::RetryTasks(transaction, project.id, id));
    response->set_task_count(count);
    if (!id || count > 0) return absl::OkStatus();
    return model::WithReason(
        absl::NotFoundError(absl::StrCat("there is no task ", *id,
                                         "; it may be done, and `benchwatch "
                                         "tasks` lists those that remain")),
        "TASK_NOT_FOUND");
  };
  return runtime::WriteProject(database, request.project(), retry);
}

}  // namespace benchwatch::alerting
