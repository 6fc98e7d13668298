#include "core/html/plots/history_picker.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "core/html/layout.h"
#include "core/html/plots/distribution_plot.h"
#include "core/model/normalize.h"
#include "core/report/links.h"
#include "core/report/numbers.h"
#include "core/report/words.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::html {
namespace {

std::string OutcomeOf(const v1::Series& series, int at) {
  return report::DescribeOutcome(series.points(at), series.unit())
      .Render(/*color=*/false);
}

Html ReadoutOfPoint(const Site& site, const v1::Series& series,
                    const std::vector<Overlay>& overlays, int at) {
  const v1::Point& point = series.points(at);
  const std::string own = OutcomeOf(series, at);
  if (overlays.empty()) {
    return Readout(AddressOfPoint(site, point),
                   report::JoinFacts({own, NamePoint(point)}));
  }
  std::vector<Html> parts = {Link(AddressOfPoint(site, point), own)};
  for (size_t n = 0; n < overlays.size(); ++n) {
    const v1::Series& other = overlays[n].series;
    const std::string outcome = OutcomeOf(other, at);
    if (outcome.empty()) continue;
    parts.push_back(Tag("a",
                        {{"class", NthColor(n + 1)},
                         {"href", AddressOfPoint(site, other.points(at))}},
                        {outcome, " on ", overlays[n].name}));
  }
  parts.emplace_back(NamePoint(point));
  return Readout("", JoinHtmlFacts(parts));
}

// On a phone, a fingertip covers about these shares of the plot.
void MarkLoneDots(std::vector<PickedColumn>& columns) {
  constexpr double kNearAcross = 0.04;
  constexpr double kNearAbove = 0.04;
  const int count = static_cast<int>(columns.size());
  const int reach = std::clamp(static_cast<int>(count * kNearAcross), 1, 50);
  for (int i = 0; i < count; ++i) {
    if (!columns[i].y) continue;
    bool lone = true;
    for (int j = std::max(0, i - reach); lone && j <= i + reach && j < count;
         ++j) {
      lone = j == i || !columns[j].y ||
             std::abs(*columns[j].y - *columns[i].y) > kNearAbove;
    }
    columns[i].lone = lone;
  }
}

}  // namespace

std::string NamePoint(const v1::Point& point) {
  return report::JoinFacts({report::ShortRevision(point.commit()),
                            report::FormatDate(point.time())});
}

std::string AddressOfPoint(const Site& site, const v1::Point& point) {
  if (!site.served) return site.forge.Commit(point.commit());
  return point.run_ids().empty() ? ""
                                 : site.AddressOfRun(*point.run_ids().rbegin());
}

std::string AddressOfStretch(const Site& site, const v1::Series& series,
                             int begin, int end) {
  if (!site.served) return "";
  // Only a date tells the nights of one commit apart, or places a commit that
  // an overlay brought.
  const auto name = [&series](int at, int outside) {
    const v1::Point& point = series.points(at);
    const bool repeated = outside >= 0 && outside < series.points_size() &&
                          series.points(outside).commit() == point.commit();
    return (repeated || !WasMeasured(point)) && point.has_time()
               ? report::FormatDate(point.time())
               : point.commit();
  };
  return absl::StrCat(site.AddressOf(series),
                      report::QueryPart("from", name(begin, begin - 1)),
                      report::QueryPart("to", name(end - 1, end)));
}

std::vector<double> PointValues(const v1::Series& series, int begin, int end) {
  std::vector<double> values;
  for (int i = begin; i < end; ++i) {
    if (series.points(i).has_value())
      values.push_back(series.points(i).value());
  }
  return values;
}

std::vector<PickedColumn> ColumnsOfPoints(const Site& site,
                                          const v1::Series& series,
                                          const std::vector<Overlay>& overlays,
                                          const Scale& scale) {
  std::vector<PickedColumn> columns(series.points_size());
  for (int i = 0; i < series.points_size(); ++i) {
    const v1::Point* shown = &series.points(i);
    for (const Overlay& overlay : overlays) {
      if (!WasMeasured(*shown)) shown = &overlay.series.points(i);
    }
    columns[i].readout = ReadoutOfPoint(site, series, overlays, i);
    if (shown->has_value()) {
      columns[i].y = std::clamp(scale.PositionOf(shown->value()), 0.0, 1.0);
    } else if (model::IsFailure(shown->status())) {
      columns[i].y = 0;
    }
  }
  MarkLoneDots(columns);
  return columns;
}

PickedColumn ColumnOfStretch(const Site& site, const v1::Series& series,
                             int begin, int end, const Scale& scale) {
  PickedColumn column;
  std::string range;
  if (const auto values = PointValues(series, begin, end); !values.empty()) {
    const auto [low, high] = std::ranges::minmax(values);
    range = absl::StrCat(report::FormatValue(low, series.unit()), " to ",
                         report::FormatValue(high, series.unit()));
    column.y = scale.PositionOf(stats::Median(values));
  }
  column.readout = Readout(
      AddressOfStretch(site, series, begin, end),
      report::JoinFacts(
          {range, absl::StrCat(report::FormatCount(end - begin, "commit"),
                               " from ", NamePoint(series.points(begin)))}));
  return column;
}

}  // namespace benchwatch::html
