// Chooses the part of the past that a head is judged against. It is counted for
// each series, so one that is seldom measured keeps its own.
#ifndef CORE_QUERY_BASELINE_H_
#define CORE_QUERY_BASELINE_H_

#include "absl/types/span.h"
#include "core/query/series_names.h"

namespace benchwatch::query {

struct Baseline {
  // The newest 100 commits that measured any of the head's series, ending with
  // the newest measured commit of all.
  model::Timeline recent;
  // The head's series, and those that its jobs reported when they last ran.
  IdSet series;
  // Commits before those, which count only for `rare_series`: the ones that
  // need them to have a history of 20.
  model::Timeline older;
  IdSet rare_series;
};

// `past` is all that was measured up to the base. The rows of both timelines
// are places in `entries`.
Baseline ChooseBaseline(absl::Span<const RunEntry> entries,
                        const model::Timeline& past,
                        const model::Timeline& head, const SeriesNames& names);

}  // namespace benchwatch::query

#endif  // CORE_QUERY_BASELINE_H_
