// Checks a change with the Mann-Whitney U test (normal approximation), which
// uses ranks and so needs no model of the noise.
#ifndef CORE_STATS_CHANGE_POINTS_SEPARATION_H_
#define CORE_STATS_CHANGE_POINTS_SEPARATION_H_

#include "absl/types/span.h"

namespace benchwatch::stats {

// Compares the points next to a change. All are cells of the noise model's
// grid, and each side has at least two. The answer is at least 1 if the two
// sides are well enough apart.
double MannWhitneySeparation(absl::Span<const int> before, int level_before,
                             absl::Span<const int> after, int level_after);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_CHANGE_POINTS_SEPARATION_H_
