#include "core/html/plots/distribution_plot.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/html/plots/picker.h"
#include "core/html/plots/svg.h"
#include "core/report/numbers.h"
#include "core/report/words.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::html {
namespace {

constexpr int kStripTicks = 6;

// Sorts the values, and their origins with them.
void SortValues(Distribution& distribution) {
  if (distribution.origins.empty()) {
    std::ranges::sort(distribution.values);
    return;
  }
  std::vector<std::pair<double, Provenance>> pairs;
  pairs.reserve(distribution.values.size());
  for (size_t i = 0; i < distribution.values.size(); ++i) {
    pairs.emplace_back(distribution.values[i],
                       std::move(distribution.origins[i]));
  }
  std::ranges::stable_sort(pairs, {}, &std::pair<double, Provenance>::first);
  for (size_t i = 0; i < pairs.size(); ++i) {
    distribution.values[i] = pairs[i].first;
    distribution.origins[i] = std::move(pairs[i].second);
  }
}

// The dots that are drawn, by the ranks of their values.
std::map<size_t, Position> StackDots(const std::vector<double>& sorted,
                                     const Scale& scale) {
  constexpr size_t kMostDots = 100;
  constexpr double kPiles = 70;
  constexpr double kDotHeight = 0.2;
  const size_t count = std::min(sorted.size(), kMostDots);
  std::map<int, std::vector<size_t>> piles;
  size_t tallest = 0;
  for (size_t i = 0; i < count; ++i) {
    const size_t rank = count == 1 ? 0 : i * (sorted.size() - 1) / (count - 1);
    auto& pile =
        piles[static_cast<int>(scale.PositionOf(sorted[rank]) * kPiles)];
    pile.push_back(rank);
    tallest = std::max(tallest, pile.size());
  }
  const double step = std::min(kDotHeight, 0.9 / tallest);
  std::map<size_t, Position> positions;
  for (const auto& [number, pile] : piles) {
    for (size_t i = 0; i < pile.size(); ++i) {
      // The golden ratio keeps neighbours apart, and leaves no pattern.
      const double rise = std::fmod(0.5 + i * std::numbers::phi, 1) - 0.5;
      positions[pile[i]] = {scale.PositionOf(sorted[pile[i]]),
                            0.5 + rise * step * pile.size()};
    }
  }
  return positions;
}

Html ReadoutOfValue(const Distribution& distribution, size_t rank,
                    const std::string& unit) {
  const Provenance origin =
      distribution.origins.empty() ? Provenance() : distribution.origins[rank];
  return Readout(
      origin.address,
      report::JoinFacts({report::FormatValue(distribution.values[rank], unit),
                         origin.words}));
}

Html DrawStrip(const Distribution& distribution, const Scale& scale,
               const std::string& unit) {
  const std::vector<double>& values = distribution.values;
  const size_t quarter = values.size() / 4;
  const double low = values[quarter];
  const double high = values[values.size() - 1 - quarter];
  const std::string description = absl::StrCat(
      distribution.name, ": from ", report::FormatValue(values.front(), unit),
      " to ", report::FormatValue(values.back(), unit), ", the middle half ",
      report::FormatValue(low, unit), " to ", report::FormatValue(high, unit));
  Html shapes = Box("title", "", description);
  for (const Tick& tick : scale.Ticks(kStripTicks))
    shapes += Segment({tick.position, 0}, {tick.position, 1}, "grid");
  const double middle = scale.PositionOf(*distribution.level);
  const char* size = values.size() <= 10  ? " bold"
                     : values.size() > 60 ? " fine"
                                          : "";
  std::vector<Position> positions;
  std::vector<PickedDot> picked;
  for (const auto& [rank, position] : StackDots(values, scale)) {
    positions.push_back(position);
    if (distribution.pickable)
      picked.push_back({ReadoutOfValue(distribution, rank, unit), position});
  }
  shapes += {Rectangle({scale.PositionOf(low), 1}, {scale.PositionOf(high), 0},
                       "wash " + distribution.color),
             Segment({middle, 0}, {middle, 1}, "line plain"),
             Dots(positions, distribution.color + size)};
  return PickDots(Drawing(0, 38, description, shapes), picked);
}

Html LabelStrip(const Distribution& distribution, const std::string& unit) {
  const std::vector<double>& values = distribution.values;
  Html label = Box("span", "strong " + distribution.color, distribution.name);
  if (!distribution.summary.empty()) {
    label += {" ", distribution.summary};
  } else if (!values.empty()) {
    label += {" ", report::FormatValue(*distribution.level, unit),
              Box("span", "faint",
                  " · " + report::FormatCount(values.size(), "value"))};
  }
  if (!distribution.remark.empty())
    label += {Box("span", "faint", " · "), distribution.remark};
  return Box("p", "", label);
}

}  // namespace

Html PlotDistributions(std::vector<Distribution> distributions,
                       const std::string& unit) {
  std::vector<double> ends;
  for (Distribution& distribution : distributions) {
    SortValues(distribution);
    const std::vector<double>& values = distribution.values;
    if (values.empty()) continue;
    if (!distribution.level) distribution.level = stats::Median(values);
    ends.insert(ends.end(), {values[0], *distribution.level, values.back()});
  }
  std::optional<Scale> scale;
  if (!ends.empty()) scale.emplace(ends, unit);
  Html strips;
  for (const Distribution& distribution : distributions) {
    strips += LabelStrip(distribution, unit);
    if (!distribution.values.empty())
      strips += DrawStrip(distribution, *scale, unit);
  }
  if (!scale) return Box("div", "strips", strips);
  strips += Drawing(0, 26, "",
                    Tag("svg", {{"y", "4"}, {"height", "1"}},
                        BottomAxis(scale->Ticks(kStripTicks))));
  return Box("figure", "",
             {Box("div", "strips", strips),
              Box("figcaption", "faint",
                  scale->logarithmic() ? "logarithmic scale" : "")});
}

std::string NthColor(size_t n) {
  constexpr size_t kColors = 6;
  return absl::StrCat("c", n % kColors);
}

}  // namespace benchwatch::html
