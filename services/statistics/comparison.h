// Chooses a stored head and its baseline, and has core/analysis judge them.
#ifndef SERVICES_STATISTICS_COMPARISON_H_
#define SERVICES_STATISTICS_COMPARISON_H_

#include "absl/status/status.h"
#include "benchwatch/v1/statistics.pb.h"
#include "storage/database.h"

namespace benchwatch::statistics {

// No verdict is stored, so base results that arrive late renew it.
absl::Status Compare(storage::Database& database,
                     const v1::CompareRequest& request,
                     v1::Comparison* comparison);

// The same, as if no one had decided anything about the pull request.
absl::Status CompareUndecided(storage::Database& database,
                              const v1::CompareRequest& request,
                              v1::Comparison* comparison);

}  // namespace benchwatch::statistics

#endif  // SERVICES_STATISTICS_COMPARISON_H_
