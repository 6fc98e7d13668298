#include "services/ingestion/analysis_task.h"

#include "benchwatch/v1/statistics.pb.h"
#include "services/runtime/topics.h"
#include "storage/queues/outbox.h"

namespace benchwatch::ingestion {

absl::Status QueueAnalysis(storage::Transaction& transaction,
                           const storage::Project& project,
                           absl::Duration delay) {
  v1::AnalyzeRunsRequest task;
  task.set_project(project.name);
  return storage::EnqueueAfter(transaction, project.id,
                               {runtime::kAnalyzeTopic}, project.name, task,
                               delay);
}

absl::Status QueueReanalysis(storage::Transaction& transaction,
                             const storage::Project& project) {
  RETURN_IF_ERROR(storage::RaiseSettingsVersion(transaction, project.id));
  return QueueAnalysis(transaction, project);
}

}  // namespace benchwatch::ingestion
