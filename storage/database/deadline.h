// The deadline of the call that a thread serves, which bounds all its waits.
#ifndef STORAGE_DATABASE_DEADLINE_H_
#define STORAGE_DATABASE_DEADLINE_H_

#include "absl/time/time.h"

namespace benchwatch::storage {

// Holds for this thread until it is set again. At first there is none.
void SetThreadDeadline(absl::Time deadline);

// The time until this thread's deadline, which may be negative, or `at_most`.
absl::Duration TimeLeft(absl::Duration at_most);

}  // namespace benchwatch::storage

#endif  // STORAGE_DATABASE_DEADLINE_H_
