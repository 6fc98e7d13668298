// What a series' peers say about its noise. Peers are the series that are not
// much noisier than it is, so a noisy benchmark cannot hide a steady one.
#ifndef CORE_STATS_GATE_PEERS_H_
#define CORE_STATS_GATE_PEERS_H_

#include "absl/types/span.h"
#include "core/stats/gate/evidence.h"
#include "core/stats/gate/series.h"

namespace benchwatch::stats {

// Sets the features that are means over each series' gating peers among these.
// Those about the head are set only `with_head`: without a row for the group,
// nothing would notice if all its series got worse and excused one another.
void DescribePeers(absl::Span<Deviations* const> deviations,
                   absl::Span<Evidence* const> evidence, bool with_head);

// Counts each series' peers among those that share its false-alarm limit.
void CountPeers(absl::Span<const GateSeries> all_series,
                absl::Span<Evidence> evidence);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_GATE_PEERS_H_
