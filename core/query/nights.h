// Scheduled jobs measure the same commit again and again. Such runs are grouped
// into "nights", which count as a history and not as reruns.
#ifndef CORE_QUERY_NIGHTS_H_
#define CORE_QUERY_NIGHTS_H_

#include <optional>
#include <vector>

#include "absl/time/time.h"
#include "absl/types/span.h"
#include "core/model/history.h"

namespace benchwatch::query {

// Runs that begin further apart than this are not reruns of one another: what
// the commit depends on may have changed in between.
inline constexpr absl::Duration kNightApart = absl::Hours(12);

// For each of one commit's runs in one environment, oldest first, its night,
// from 0. Each job and shard counts its own. A retry belongs to the night of
// its build. Where a job has many builds, as an hourly one has, each is a
// night.
std::vector<int> CountNights(absl::Span<const model::TimelineRun> runs);

// Gives each night a place of its own among the timeline's commits.
void SplitNights(model::Timeline& timeline);

// Of such runs, those that judge the commit now: for each job and shard, its
// newest night, or that of the row `given`, with the few builds shortly before.
std::vector<model::TimelineRun> KeepLatestNight(
    absl::Span<const model::TimelineRun> runs, std::optional<int> given);

}  // namespace benchwatch::query

#endif  // CORE_QUERY_NIGHTS_H_
