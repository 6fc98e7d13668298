// Any other log, read by the user's regular expressions.
#ifndef CORE_FORMATS_PATTERN_H_
#define CORE_FORMATS_PATTERN_H_

#include <memory>

#include "absl/status/statusor.h"
#include "core/formats/format.h"
#include "core/formats/read.h"

namespace benchwatch::formats {

bool HasPatterns(const ReadOptions& options);

// The reader for the patterns in `out`'s options, or what is wrong with them.
absl::StatusOr<std::unique_ptr<Reader>> MakePatternReader(Collector& out);

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_PATTERN_H_
