// A series drawn with characters.
#ifndef CORE_REPORT_CHART_H_
#define CORE_REPORT_CHART_H_

#include <string>
#include <vector>

#include "benchwatch/v1/series.pb.h"
#include "core/report/page.h"

namespace benchwatch::report {

struct ChartMark {
  // An index into the series' points.
  int point;
  // One character, drawn below the axis.
  std::string symbol;
  Tone tone;
};

// One dot for each point, in commit order. The scale is logarithmic if the
// values span more than a factor of 20; rare outliers become arrows at its
// edge, and failures crosses on the axis. Adds nothing below two values.
void RenderChart(const v1::Series& series, const std::vector<ChartMark>& marks,
                 Page& page);

// The newest `count` points, one bar each.
std::string Sparkline(const v1::Series& series, int count);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_CHART_H_
