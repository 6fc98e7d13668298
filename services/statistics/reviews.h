// Tells alerting which pull requests may have a new verdict.
#ifndef SERVICES_STATISTICS_REVIEWS_H_
#define SERVICES_STATISTICS_REVIEWS_H_

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "core/query/index.h"
#include "storage/database/database.h"
#include "storage/projects/projects.h"

namespace benchwatch::statistics {

// Wake the topic kReviewTopic after committing either of these.
absl::Status QueueReview(storage::Transaction& transaction,
                         const storage::Project& project, int pull_request);

// Queues those that an analysis of the new runs `run_ids` may have affected, by
// a head's results, a base's, or a change of the project's settings_version.
absl::Status QueueReviews(storage::Transaction& transaction,
                          const storage::Project& project,
                          const query::Index& index,
                          const std::vector<int64_t>& run_ids);

}  // namespace benchwatch::statistics

#endif  // SERVICES_STATISTICS_REVIEWS_H_
