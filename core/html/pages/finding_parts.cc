#include "core/html/pages/finding_parts.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/html/plots/distribution_plot.h"
#include "core/html/plots/history_picker.h"
#include "core/report/finding_rows.h"
#include "core/report/numbers.h"

namespace benchwatch::html {
namespace {

Distribution PoolPoints(const Site& site, const std::string& name,
                        report::Tone tone, const v1::Series& series, int begin,
                        int end) {
  // In a file of many pages, the history beside it must do.
  Distribution pool{
      .name = name, .color = ToneClass(tone), .pickable = site.anchors.empty()};
  int commits = 0;
  for (int i = std::max(0, begin); i < std::min(end, series.points_size());
       ++i) {
    const v1::Point& point = series.points(i);
    if (!point.has_value()) continue;
    ++commits;
    if (point.trial_values().empty()) pool.values.push_back(point.value());
    pool.values.insert(pool.values.end(), point.trial_values().begin(),
                       point.trial_values().end());
    if (pool.pickable) {
      pool.origins.resize(pool.values.size(),
                          {NamePoint(point), AddressOfPoint(site, point)});
    }
  }
  if (std::ssize(pool.values) > commits) {
    pool.remark =
        report::Text("trials of " + report::FormatCount(commits, "commit"),
                     report::Tone::kFaint);
  }
  return pool;
}

}  // namespace

report::Table MakeHeadedFindingTable(std::vector<report::Column> leading) {
  size_t column = leading.size();
  report::Table table = report::MakeFindingTable(std::move(leading));
  for (const char* heading : {"before", "after", "change", "95% interval"})
    table.columns[column++].heading = heading;
  return table;
}

Html PlotBeforeAndAfter(const Site& site, const v1::Series& series,
                        const v1::Finding& finding, int at) {
  if (finding.kind() != v1::KIND_STEP && finding.kind() != v1::KIND_SPREAD)
    return {};
  const auto reach = [](int points) { return std::clamp(points, 1, 40); };
  Distribution before = PoolPoints(site, "before", report::Tone::kFaint, series,
                                   at - reach(finding.points_before()), at);
  Distribution after =
      PoolPoints(site, "after", report::EffectTone(finding), series, at,
                 at + reach(finding.points_after()));
  if (finding.has_before()) before.level = finding.before();
  if (finding.has_after()) after.level = finding.after();
  return PlotDistributions({std::move(before), std::move(after)},
                           series.unit());
}

}  // namespace benchwatch::html
