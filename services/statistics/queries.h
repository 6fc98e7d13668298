// The answers about heads, findings and incidents. The API documents each.
#ifndef SERVICES_STATISTICS_QUERIES_H_
#define SERVICES_STATISTICS_QUERIES_H_

#include "absl/status/status.h"
#include "benchwatch/v1/statistics.pb.h"
#include "core/query/compare.h"
#include "storage/database/database.h"

namespace benchwatch::statistics {

absl::Status Compare(storage::Database& database,
                     const v1::CompareRequest& request,
                     const query::CompareOptions& options,
                     v1::Comparison* comparison);

absl::Status ListFindings(storage::Database& database,
                          const v1::ListFindingsRequest& request,
                          v1::ListFindingsResponse* response);

absl::Status ListIncidents(storage::Database& database,
                           const v1::ListIncidentsRequest& request,
                           v1::ListIncidentsResponse* response);

absl::Status GetIncident(storage::Database& database,
                         const v1::GetIncidentRequest& request,
                         v1::GetIncidentResponse* response);

}  // namespace benchwatch::statistics

#endif  // SERVICES_STATISTICS_QUERIES_H_
