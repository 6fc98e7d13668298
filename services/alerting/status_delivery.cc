#include "services/alerting/status_delivery.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/model/status_macros.h"
#include "services/alerting/bound_destination.h"
#include "services/runtime/topics.h"
#include "storage/queues/announcements.h"
#include "storage/queues/outbox.h"

namespace benchwatch::alerting {
namespace {

// Returns whether a task about the pull request is unfinished, and describes
// it.
absl::StatusOr<bool> DescribeUnfinishedTask(
    storage::Transaction& transaction, int64_t project_id, int pull_request,
    v1::GetStatusDeliveryResponse& response) {
  constexpr int kMostTasks = 100'000;
  const std::string subject =
      absl::StrCat(runtime::kPullRequestSubject, pull_request);
  ASSIGN_OR_RETURN(const auto tasks, storage::ListTasks(transaction, project_id,
                                                        "", 0, kMostTasks));
  for (const storage::TaskState& task : tasks) {
    if (task.subject != subject) continue;
    response.set_pending(!task.parked);
    response.set_problem(task.last_error.empty()
                             ? "its delivery is still queued"
                             : task.last_error);
    return true;
  }
  return false;
}

}  // namespace

absl::Status GetStatusDelivery(runtime::Runtime& runtime,
                               const v1::GetStatusDeliveryRequest& request,
                               v1::GetStatusDeliveryResponse* response) {
  const auto read = [&](storage::Transaction& transaction,
                        const storage::Project& project) -> absl::Status {
    response->Clear();
    // What the forge was told is up to date only once no task is left.
    ASSIGN_OR_RETURN(const bool unfinished,
                     DescribeUnfinishedTask(transaction, project.id,
                                            request.pull_request(), *response));
    if (unfinished) return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto destinations,
                     ListDestinations(transaction, runtime.config, project));
    response->set_problem("the project has no repository");
    for (const runtime::Destination& forge : destinations) {
      if (!forge.IsForge()) continue;
      ASSIGN_OR_RETURN(
          const storage::VerdictRecord told,
          storage::LoadVerdictRecord(transaction, {project.id, forge.name},
                                     request.pull_request()));
      if (told.head == request.head_commit() && !told.status_digest.empty()) {
        response->set_delivered(true);
        response->clear_problem();
        break;
      }
      response->set_problem(
          "this commit gets none, as it is not the pull request's head or was "
          "built in a fork");
    }
    return absl::OkStatus();
  };
  return runtime::ReadProject(runtime.database, request.project(), read);
}

}  // namespace benchwatch::alerting
