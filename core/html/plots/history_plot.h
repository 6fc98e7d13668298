// A series over its commits.
#ifndef CORE_HTML_PLOTS_HISTORY_PLOT_H_
#define CORE_HTML_PLOTS_HISTORY_PLOT_H_

#include <vector>

#include "benchwatch/v1/series.pb.h"
#include "core/html/markup.h"
#include "core/html/plots/overlay.h"
#include "core/html/site.h"
#include "core/report/history.h"

namespace benchwatch::html {

// What stands above a finding: its number from 1, or its change.
enum class MarkLabels { kNumbers, kChanges };

// A dot for each commit, a cross for each failure, the budget as a line, and
// the findings marked. Rare outliers become arrows at the edge. Each dot can be
// chosen, and then gives its value and commit. Too many commits for that are
// drawn as bars instead, each over the values of several.
// `series` must have points, and be aligned with `overlays`.
Html PlotHistory(const Site& site, const v1::Series& series,
                 const report::MarkedPoints& marked, int height,
                 MarkLabels labels = MarkLabels::kNumbers,
                 const std::vector<Overlay>& overlays = {});

// The newest points as a line that fits in a table's cell.
Html PlotTrend(const v1::Series& series, int width);

// How many points that draws.
inline constexpr int kTrendLength = 60;

}  // namespace benchwatch::html

#endif  // CORE_HTML_PLOTS_HISTORY_PLOT_H_
