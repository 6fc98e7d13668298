#include "services/statistics/reviews.h"

namespace benchwatch::statistics {

absl::Status QueueReview(storage::Transaction&, const storage::Project&, int) {
  return absl::OkStatus();
}

absl::Status QueueReviews(storage::Transaction&, const storage::Project&,
                          const std::vector<int64_t>&) {
  return absl::OkStatus();
}

}  // namespace benchwatch::statistics
