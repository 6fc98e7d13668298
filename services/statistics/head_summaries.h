// The verdicts that a project's page lists: of pull requests, and of a branch's
// newest runs.
#ifndef SERVICES_STATISTICS_HEAD_SUMMARIES_H_
#define SERVICES_STATISTICS_HEAD_SUMMARIES_H_

#include <optional>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "benchwatch/v1/triage.pb.h"
#include "storage/database/database.h"

namespace benchwatch::statistics {

// A verdict costs a whole comparison, so each is remembered until its project
// gets a run, a decision or a change of settings. Thread-safe.
class HeadSummaries {
 public:
  explicit HeadSummaries(storage::Database& database) : database_(database) {}

  // The API documents these two.
  absl::Status ListPullRequests(const v1::ListPullRequestsRequest& request,
                                v1::ListPullRequestsResponse* response);
  absl::Status JudgeNewestRuns(const v1::JudgeNewestRunsRequest& request,
                               v1::JudgeNewestRunsResponse* response);

 private:
  using Heads = google::protobuf::RepeatedPtrField<v1::HeadSummary>;

  // Completes as many of `heads` as there is time for. `version` stands for all
  // that the project's verdicts depend on.
  absl::Status AddVerdicts(const std::string& project,
                           const std::string& version, Heads& heads);
  std::optional<v1::HeadSummary> Recall(const std::string& key);
  void Remember(const std::string& key, const v1::HeadSummary& summary);

  storage::Database& database_;
  absl::Mutex mutex_;
  absl::flat_hash_map<std::string, v1::HeadSummary> known_
      ABSL_GUARDED_BY(mutex_);
};

}  // namespace benchwatch::statistics

#endif  // SERVICES_STATISTICS_HEAD_SUMMARIES_H_
