// Keeps a project's findings and incidents in step with its runs.
#ifndef SERVICES_STATISTICS_ANALYZE_H_
#define SERVICES_STATISTICS_ANALYZE_H_

#include "absl/status/status.h"
#include "benchwatch/v1/statistics.pb.h"
#include "services/statistics/branch_analysis.h"
#include "storage/database/database.h"
#include "storage/database/fair_pool.h"

namespace benchwatch::statistics {

// Large analyses have workers of their own, so that no number of them makes a
// small one wait.
struct AnalysisWorkers {
  // Analyses that are due to more points than this are large.
  int64_t most_small_points = 50'000;
  storage::FairPool small{
      {.capacity = 4, .busy_message = "other analyses are running"}};
  storage::FairPool large{
      {.capacity = 3, .busy_message = "other large analyses are running"}};
};

// Works from what is stored now, so the order of arrival cannot matter. It
// holds one lock for the project, as a run of one environment can reorder the
// commits of another and incidents span them.
absl::Status AnalyzeRuns(storage::Database& database, AnalysisWorkers& workers,
                         const v1::AnalyzeRunsRequest& request,
                         IsCancelled is_cancelled,
                         v1::AnalyzeRunsResponse* response);

// Without a run, waits until no analysis of the project is queued.
// FailedPrecondition if the analysis failed so often that it is parked.
absl::Status WaitForAnalysis(storage::Database& database,
                             const v1::WaitForAnalysisRequest& request,
                             IsCancelled is_cancelled);

}  // namespace benchwatch::statistics

#endif  // SERVICES_STATISTICS_ANALYZE_H_
