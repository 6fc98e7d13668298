// The histories of series, for a terminal.
#ifndef CORE_REPORT_HISTORY_H_
#define CORE_REPORT_HISTORY_H_

#include <map>

#include "absl/types/span.h"
#include "benchwatch/v1/finding.pb.h"
#include "benchwatch/v1/series.pb.h"
#include "core/report/page.h"

namespace benchwatch::report {

// How many of a series' newest points RenderSeriesList draws.
inline constexpr int kTrendPoints = 24;

// The index of the finding's point, or the number of points.
int PointOfFinding(const v1::Series& series, const v1::Finding& finding);

// A series' findings by the index of their point.
using MarkedPoints = std::multimap<int, const v1::Finding*>;

// `findings` may include those of other series.
MarkedPoints PlaceFindings(
    const v1::Series& series,
    const google::protobuf::RepeatedPtrField<v1::Finding>& findings);

// A chart with the series' findings marked, those findings, and a table of its
// newest points, or of `all`. `findings` may include those of other series.
void RenderHistory(
    const v1::Series& series,
    const google::protobuf::RepeatedPtrField<v1::Finding>& findings, bool all,
    Page& page);

// One line a series, with its newest value and its trend.
void RenderSeriesList(absl::Span<const v1::Series* const> list, bool all,
                      Page& page);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_HISTORY_H_
