// The commit that a report names.
#ifndef CORE_FORMATS_READERS_NAMED_COMMIT_H_
#define CORE_FORMATS_READERS_NAMED_COMMIT_H_

#include "absl/strings/string_view.h"
#include "core/formats/collector.h"

namespace benchwatch::formats {

// Sets the current run's commit. It returns false and does nothing without a
// revision, and in a history also without a time, which the order needs.
bool NoteCommit(absl::string_view revision, absl::string_view time,
                Collector& out);

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_READERS_NAMED_COMMIT_H_
