#include "core/html/pages/sweep_page.h"

#include <utility>
#include <vector>

#include "core/html/layout.h"
#include "core/html/pages/series_page.h"
#include "core/html/plots/history_picker.h"
#include "core/html/plots/sweep_plot.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::html {

Html NewestSweeps(const Site& site, const v1::ListHistoriesResponse& list,
                  size_t most_plots) {
  std::vector<SweepPoint> points;
  for (const v1::Series& series : list.series()) {
    if (series.points().empty() || !MaySweep(series)) continue;
    const v1::Point& newest = *series.points().rbegin();
    points.push_back(ToSweepPoint(SeriesOf(series), "", newest));
    points.back().origin = NamePoint(newest);
  }
  return SweepSection(std::move(points), most_plots, site);
}

std::string SweepPage(const Site& site, const v1::ListHistoriesResponse& list) {
  constexpr size_t kMostPlots = 24;
  const std::string name = SweepTitle(list.series(0));
  return Document(
      site, name,
      {Heading(name, report::JoinFacts({"the newest values", list.branch()})),
       NewestSweeps(site, list, kMostPlots),
       Section("Its series", SeriesTable(site, list.series())),
       Remark(list.next_page_token().empty() ? ""
                                             : "These are only the first.")});
}

}  // namespace benchwatch::html
