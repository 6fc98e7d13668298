// Edits a project's queued tasks, whatever message each topic has.
#ifndef SERVICES_INGESTION_QUEUED_WORK_H_
#define SERVICES_INGESTION_QUEUED_WORK_H_

#include <functional>
#include <string>

#include "absl/status/status.h"
#include "benchwatch/v1/finding.pb.h"
#include "storage/database/database.h"
#include "storage/projects/projects.h"

namespace benchwatch::ingestion {

struct TaskEdits {
  // The name that all tasks get for their project.
  std::string project;
  // For a delivery's incident. Where it returns false, the task is dropped.
  std::function<bool(v1::Incident&)> incident = [](v1::Incident&) {
    return true;
  };
  // Whether the tasks about a branch, or a pull request, stay.
  std::function<bool(const std::string&)> keeps_branch =
      [](const std::string&) { return true; };
  std::function<bool(int)> keeps_pull_request = [](int) { return true; };
};

absl::Status EditQueuedWork(storage::Transaction& transaction,
                            int64_t project_id, const TaskEdits& edits);

}  // namespace benchwatch::ingestion

#endif  // SERVICES_INGESTION_QUEUED_WORK_H_
