// Differential flame graphs, and the section that says where the time went.
#ifndef CORE_HTML_PLOTS_FLAME_GRAPH_H_
#define CORE_HTML_PLOTS_FLAME_GRAPH_H_

#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/finding.pb.h"
#include "core/html/markup.h"

namespace benchwatch::html {

// Callers are above their callees, and a box is as wide as its cost on the
// head. It is redder the more of the added cost it holds.
Html PlotFlameGraph(const v1::Attribution& attribution);

// A card for each attribution, or nothing if there is none.
Html AttributionSection(const v1::Comparison& comparison);
Html AttributionSection(const v1::Incident& incident);

}  // namespace benchwatch::html

#endif  // CORE_HTML_PLOTS_FLAME_GRAPH_H_
