// Guesses from names alone which new benchmarks are old ones, renamed.
#ifndef CORE_ANALYSIS_COMPARE_LIKELY_RENAMES_H_
#define CORE_ANALYSIS_COMPARE_LIKELY_RENAMES_H_

#include <cstddef>
#include <vector>

#include "absl/types/span.h"
#include "benchwatch/v1/series.pb.h"

namespace benchwatch::analysis {

struct LikelyRename {
  // Indexes of a series that is gone, and of one that was added.
  size_t gone = 0;
  size_t added = 0;
  // True if one name holds the other. Otherwise the names only share half of
  // their words, or each is the only one that came or went.
  bool close = false;
};

// Pairs benchmarks whose names are each other's best match, and then their
// series by metric and unit. The parameters must be equal. So must the numbers
// in the names, as "sort/64" is not "sort/8". All are of one environment.
std::vector<LikelyRename> FindLikelyRenames(
    absl::Span<const v1::Series* const> gone,
    absl::Span<const v1::Series* const> added);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_COMPARE_LIKELY_RENAMES_H_
