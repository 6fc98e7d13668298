// Reading stored runs back.
#ifndef SERVICES_INGESTION_QUERIES_H_
#define SERVICES_INGESTION_QUERIES_H_

#include "absl/status/status.h"
#include "benchwatch/v1/ingestion.pb.h"
#include "services/runtime/config.h"
#include "storage/database/database.h"

namespace benchwatch::ingestion {

// Each does what the method of its name does.
absl::Status GetRun(storage::Database& database,
                    const v1::GetRunRequest& request, v1::Run* run);
absl::Status ListRuns(storage::Database& database,
                      const v1::ListRunsRequest& request,
                      v1::ListRunsResponse* response);
absl::Status ListHistories(storage::Database& database,
                           const v1::ListHistoriesRequest& request,
                           v1::ListHistoriesResponse* response);
absl::Status ListBranches(storage::Database& database,
                          const v1::ListBranchesRequest& request,
                          v1::ListBranchesResponse* response);
absl::Status LocateRepository(storage::Database& database,
                              const runtime::Config& config,
                              const v1::LocateRepositoryRequest& request,
                              v1::LocateRepositoryResponse* response);
absl::Status DescribeCommits(storage::Database& database,
                             const v1::DescribeCommitsRequest& request,
                             v1::DescribeCommitsResponse* response);

}  // namespace benchwatch::ingestion

#endif  // SERVICES_INGESTION_QUERIES_H_
