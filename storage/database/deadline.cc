#include "storage/database/deadline.h"

#include <algorithm>

#include "absl/time/clock.h"

namespace benchwatch::storage {
namespace {

thread_local absl::Time thread_deadline = absl::InfiniteFuture();

}  // namespace

void SetThreadDeadline(absl::Time deadline) { thread_deadline = deadline; }

absl::Duration TimeLeft(absl::Duration at_most) {
  return std::min(at_most, thread_deadline - absl::Now());
}

}  // namespace benchwatch::storage
