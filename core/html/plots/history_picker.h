// What the dots of a history say when they are chosen.
#ifndef CORE_HTML_PLOTS_HISTORY_PICKER_H_
#define CORE_HTML_PLOTS_HISTORY_PICKER_H_

#include <string>
#include <vector>

#include "benchwatch/v1/series.pb.h"
#include "core/html/markup.h"
#include "core/html/plots/overlay.h"
#include "core/html/plots/picker.h"
#include "core/html/plots/scale.h"
#include "core/html/site.h"

namespace benchwatch::html {

// "1a2b3c4d5e · 2024-03-01".
std::string NamePoint(const v1::Point& point);

// The page of the point's newest run; in a file, its commit on the forge. May
// be empty.
std::string AddressOfPoint(const Site& site, const v1::Point& point);

// The series' page, narrowed to the points [begin, end). Empty in a file.
std::string AddressOfStretch(const Site& site, const v1::Series& series,
                             int begin, int end);

// Those of the points [begin, end) that have one.
std::vector<double> PointValues(const v1::Series& series, int begin, int end);

// A column for each point, with the values of `overlays` too.
std::vector<PickedColumn> ColumnsOfPoints(const Site& site,
                                          const v1::Series& series,
                                          const std::vector<Overlay>& overlays,
                                          const Scale& scale);

// Sums up the points [begin, end), and leads to a plot of only those.
PickedColumn ColumnOfStretch(const Site& site, const v1::Series& series,
                             int begin, int end, const Scale& scale);

}  // namespace benchwatch::html

#endif  // CORE_HTML_PLOTS_HISTORY_PICKER_H_
