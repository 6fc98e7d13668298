#include "core/html/plots/history_plot.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/html/plots/distribution_plot.h"
#include "core/html/plots/history_picker.h"
#include "core/html/plots/svg.h"
#include "core/model/normalize.h"
#include "core/model/series.h"
#include "core/report/finding_rows.h"
#include "core/report/numbers.h"
#include "core/report/words.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::html {
namespace {

// More commits than this get small dots, and no line between them.
constexpr int kMostLargeDots = 120;
constexpr int kBarsOfLongHistory = 250;

// A dot costs about 130 bytes. A file that has only one page can afford more,
// and cannot be narrowed.
int MostDots(const Site& site) {
  return site.served || !site.anchors.empty() ? 1000 : 10'000;
}

// What the axis must cover: all but the outliers, which lie beyond the 1st or
// the 99th percentile by more than half the distance between the two.
std::vector<double> ValuesToCover(const v1::Series& series,
                                  const report::MarkedPoints& marked) {
  std::vector<double> values = PointValues(series, 0, series.points_size());
  if (values.empty()) return values;
  const double newest = values.back();
  std::ranges::sort(values);
  const size_t tail = (values.size() + 50) / 100;
  const double low = values[tail];
  const double high = values[values.size() - 1 - tail];
  std::erase_if(values, [&](double value) {
    return value < low - (high - low) / 2 || value > high + (high - low) / 2;
  });
  values.push_back(newest);
  if (series.has_budget()) values.push_back(series.budget());
  for (const auto& [point, finding] : marked) {
    if (finding->kind() == v1::KIND_STEP && finding->has_after())
      values.push_back(finding->after());
  }
  return values;
}

Scale ScaleOfAll(const v1::Series& series, const report::MarkedPoints& marked,
                 const std::vector<Overlay>& overlays) {
  std::vector<double> values = ValuesToCover(series, marked);
  for (const Overlay& overlay : overlays) {
    const std::vector<double> more = ValuesToCover(overlay.series, {});
    values.insert(values.end(), more.begin(), more.end());
  }
  if (values.empty()) values.push_back(series.budget());
  return {values, series.unit()};
}

class HistoryPlot {
 public:
  HistoryPlot(const Site& site, const v1::Series& series,
              const report::MarkedPoints& marked,
              const std::vector<Overlay>& overlays)
      : site_(site),
        series_(series),
        marked_(marked),
        overlays_(overlays),
        count_(series.points_size()),
        has_bars_(count_ > MostDots(site)),
        scale_(ScaleOfAll(series, marked, overlays)) {}

  Html Draw(int height, MarkLabels labels) const {
    const std::string description =
        absl::StrCat("The history of ", model::BenchmarkName(series_), " over ",
                     report::FormatCount(count_, "commit"), ", with ",
                     report::FormatCount(marked_.size(), "change"));
    const bool has_values =
        !overlays_.empty() || !PointValues(series_, 0, count_).empty();
    Html shapes = {has_values ? ValueGrid(scale_) : Html(),
                   BottomAxis(Dates())};
    for (size_t n = 0; n < overlays_.size(); ++n)
      shapes += Values(overlays_[n].series, NthColor(n + 1));
    shapes += {Values(series_, "accent"), Budget(), Marks(labels)};
    const std::vector<PickedColumn> columns = Columns();
    // A plot about one finding starts at that, and any other at the newest.
    const size_t chosen = labels == MarkLabels::kChanges && !marked_.empty()
                              ? marked_.begin()->first * columns.size() / count_
                              : columns.size() - 1;
    return Box("figure", "",
               {Plot(PickColumns(Drawing(0, height, description, shapes),
                                 columns, chosen)),
                Box("figcaption", "faint", Caption())});
  }

 private:
  // Each commit has a column; a whole number is the left edge of one.
  double ToX(double column) const { return column / count_; }

  std::string Format(double value) const {
    return report::FormatValue(value, series_.unit());
  }

  bool IsOffScale(const v1::Point& point) const {
    return point.has_value() &&
           std::abs(scale_.PositionOf(point.value()) - 0.5) > 0.5;
  }

  // A commit stands where a date would only repeat the one before it.
  std::vector<Tick> Dates() const {
    constexpr int kLongestLabel = 12;
    const int gaps = count_ >= 5 ? 4 : std::min(count_ - 1, 1);
    const bool dated = report::FormatDate(series_.points(0).time()) !=
                       report::FormatDate(series_.points(count_ - 1).time());
    std::vector<Tick> ticks;
    std::string last_date;
    for (int i = 0; i <= gaps; ++i) {
      const int at = i * (count_ - 1) / std::max(gaps, 1);
      const v1::Point& point = series_.points(at);
      const std::string date = report::FormatDate(point.time());
      const bool is_new_day = std::exchange(last_date, date) != date;
      const report::Text label =
          dated && is_new_day ? date : report::ShortRevision(point.commit());
      ticks.push_back({ToX(at + 0.5),
                       label.Shortened(kLongestLabel).Render(/*color=*/false)});
    }
    return ticks;
  }

  // The points [begin, end) that a bar stands for.
  std::pair<int, int> PointsOfBar(int bar) const {
    const auto edge = [this](int64_t n) {
      return static_cast<int>(n * count_ / kBarsOfLongHistory);
    };
    return {edge(bar), edge(bar + 1)};
  }

  std::vector<PickedColumn> Columns() const {
    if (!has_bars_) return ColumnsOfPoints(site_, series_, overlays_, scale_);
    std::vector<PickedColumn> columns;
    for (int bar = 0; bar < kBarsOfLongHistory; ++bar) {
      const auto [begin, end] = PointsOfBar(bar);
      columns.push_back(ColumnOfStretch(site_, series_, begin, end, scale_));
    }
    return columns;
  }

  Html RangeBars(const v1::Series& series, const std::string& color) const {
    std::vector<Position> medians;
    std::vector<std::pair<Position, Position>> bars;
    for (int bar = 0; bar < kBarsOfLongHistory; ++bar) {
      const auto [begin, end] = PointsOfBar(bar);
      const std::vector<double> values = PointValues(series, begin, end);
      if (values.empty()) continue;
      const double x = (bar + 0.5) / kBarsOfLongHistory;
      const auto [low, high] = std::ranges::minmax(values);
      bars.push_back(
          {{x, scale_.PositionOf(low)}, {x, scale_.PositionOf(high)}});
      medians.push_back({x, scale_.PositionOf(stats::Median(values))});
    }
    return {Segments(bars, "bars " + color), Polyline(medians, color)};
  }

  Html Values(const v1::Series& series, const std::string& color) const {
    const Html edges = FailuresAndOutliers(series, color);
    if (has_bars_) return {RangeBars(series, color), edges};
    std::vector<Position> positions;
    for (int i = 0; i < count_; ++i) {
      const v1::Point& point = series.points(i);
      if (!point.has_value() || IsOffScale(point)) continue;
      positions.push_back({ToX(i + 0.5), scale_.PositionOf(point.value())});
    }
    if (count_ > kMostLargeDots)
      return {Dots(positions, color + " fine"), edges};
    return {Polyline(positions, color + " thin"), Dots(positions, color),
            edges};
  }

  Html Budget() const {
    if (!series_.has_budget()) return {};
    const double y = scale_.PositionOf(series_.budget());
    return {Segment({0, y}, {1, y}, "guide caution"),
            Marker({0, y}, "caution", "",
                   Label("budget " + Format(series_.budget()), "start", 4, -5,
                         "halo"))};
  }

  // Those that would hide each other are drawn once.
  Html FailuresAndOutliers(const v1::Series& series,
                           const std::string& color) const {
    constexpr double kLeastGap = 0.004;
    Html markers;
    double last_cross = -1;
    for (int i = 0; i < count_; ++i) {
      const v1::Point& point = series.points(i);
      const double x = ToX(i + 0.5);
      if (model::IsFailure(point.status()) && x - last_cross > kLeastGap) {
        last_cross = x;
        markers +=
            Marker({x, 0}, &series == &series_ ? "bad" : color, "", Cross());
      }
      if (!IsOffScale(point)) continue;
      const double y = scale_.PositionOf(point.value());
      markers += Marker(
          {x, y}, color, "",
          EmptyTag("path", {{"class", "solid"},
                            {"d", y > 1 ? "M0-1l4 7h-8z" : "M0 1l4-7h-8z"}}));
    }
    return markers;
  }

  // The levels on the two sides of a step, as far as the evidence reaches.
  Html Levels(int at, const v1::Finding& finding) const {
    if (finding.kind() != v1::KIND_STEP || !finding.has_before()) return {};
    const auto earlier = marked_.lower_bound(at);
    const auto later = marked_.upper_bound(at);
    const int begin =
        std::max(at - finding.points_before(),
                 earlier == marked_.begin() ? 0 : std::prev(earlier)->first);
    const int end = std::min(at + finding.points_after(),
                             later == marked_.end() ? count_ : later->first);
    const double before = scale_.PositionOf(finding.before());
    const double after = scale_.PositionOf(finding.after());
    return {Segment({ToX(begin), before}, {ToX(at), before}, "line plain"),
            Segment({ToX(at), after}, {ToX(end), after}, "line plain")};
  }

  static Html Badge(int number, const v1::Finding& finding, bool raised) {
    const bool worse = finding.effect() == v1::EFFECT_REGRESSION;
    const int y = raised ? -28 : -10;
    return {EmptyTag("circle", {{"class", worse ? "solid" : "hollow"},
                                {"cy", absl::StrCat(y)},
                                {"r", "8.5"}}),
            Label(absl::StrCat(number), "middle", 0, y + 4, "badge")};
  }

  Html Marks(MarkLabels labels) const {
    constexpr double kBadgeGap = 0.04;
    Html marks;
    int number = 0;
    // Where the last badge of the lower row and of the upper one is.
    double lower = -1;
    double upper = -1;
    for (const auto& [at, finding] : marked_) {
      const std::string tone = ToneClass(report::EffectTone(*finding));
      const std::string change =
          report::DescribeChange(*finding).Render(/*color=*/false);
      const std::string title =
          report::JoinFacts({change, report::ExplainFinding(*finding),
                             NamePoint(series_.points(at))});
      const double x = ToX(at);
      const bool raised = x - lower < kBadgeGap && upper < lower;
      (raised ? upper : lower) = x;
      marks += {Levels(at, *finding), Segment({x, 0}, {x, 1}, "guide " + tone),
                Marker({x, 1}, tone, title,
                       labels == MarkLabels::kNumbers
                           ? Badge(++number, *finding, raised)
                           : Label(change, x > 0.9 ? "end" : "middle", 0, -6,
                                   "badge"))};
    }
    return marks;
  }

  std::string Caption() const {
    const auto& points = series_.points();
    const auto failed =
        std::ranges::count_if(points, model::IsFailure, &v1::Point::status);
    const auto outliers = std::ranges::count_if(
        points, [this](const v1::Point& point) { return IsOffScale(point); });
    return report::JoinFacts(
        {has_bars_ ? "each bar spans the values of several commits" : "",
         scale_.logarithmic() ? "logarithmic scale" : "",
         failed > 0 ? "✕ failed or timed out at " +
                          report::FormatCount(failed, "commit")
                    : "",
         outliers > 0 ? "▲ " + report::FormatCount(outliers, "value") +
                            " beyond the scale"
                      : ""});
  }

  const Site& site_;
  const v1::Series& series_;
  const report::MarkedPoints& marked_;
  const std::vector<Overlay>& overlays_;
  int count_;
  bool has_bars_;
  Scale scale_;
};

}  // namespace

Html PlotHistory(const Site& site, const v1::Series& series,
                 const report::MarkedPoints& marked, int height,
                 MarkLabels labels, const std::vector<Overlay>& overlays) {
  return HistoryPlot(site, series, marked, overlays).Draw(height, labels);
}

Html PlotTrend(const v1::Series& series, int width) {
  const int end = series.points_size();
  const int begin = std::max(0, end - kTrendLength);
  std::vector<double> values = PointValues(series, begin, end);
  if (values.size() < 2) return {};
  const std::string description =
      absl::StrCat("From ", report::FormatValue(values.front(), series.unit()),
                   " to ", report::FormatValue(values.back(), series.unit()),
                   " in ", report::FormatCount(end - begin, "commit"));
  // A range under a quarter of the level is not stretched to look dramatic.
  const double level = stats::Median(values);
  values.insert(values.end(), {level / 1.125, level / 0.875});
  std::erase_if(values, [](double value) { return std::isinf(value); });
  const Scale scale(values, series.unit());
  std::vector<Position> positions;
  Html crosses;
  for (int i = begin; i < end; ++i) {
    const v1::Point& point = series.points(i);
    const double x = (i - begin) / (end - begin - 1.0);
    if (point.has_value())
      positions.push_back({x, scale.PositionOf(point.value())});
    if (model::IsFailure(point.status()))
      crosses += Marker({x, 0.2}, "bad", "", Cross());
  }
  return Drawing(width, 22, description,
                 {Box("title", "", description), Polyline(positions, "accent"),
                  Dots({positions.back()}, "accent"), crosses});
}

}  // namespace benchwatch::html
