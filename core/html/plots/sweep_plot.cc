#include "core/html/plots/sweep_plot.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "core/html/layout.h"
#include "core/html/plots/distribution_plot.h"
#include "core/html/plots/picker.h"
#include "core/html/plots/svg.h"
#include "core/model/natural_order.h"
#include "core/model/normalize.h"
#include "core/model/series.h"
#include "core/report/links.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::html {
namespace {

// More lines than this cannot be told apart, and get a further plot.
constexpr size_t kLinesAPlot = 6;

constexpr double kLeastPointGap = 0.002;

// A SweepPoint whose series has its swept name, and its number as a parameter.
struct SplitPoint : SweepPoint {
  // Those of its series, and of its sweep. They may be empty.
  std::string address;
  std::string sweep_address;
};

using PointGroup = std::vector<const SplitPoint*>;
using SweepLine = std::map<double, const SplitPoint*>;
using NamedLines = std::vector<std::pair<std::string, SweepLine>>;

struct Sweep {
  // Any one of its points, for the name, the unit and the address.
  const SplitPoint* any;
  std::string parameter;
  NamedLines lines;
};

std::optional<double> SweptNumber(absl::string_view text) {
  double number = 0;
  if (!absl::SimpleAtod(text, &number) || !std::isfinite(number)) return {};
  return number;
}

SplitPoint SplitOffArgument(const Site& site, SweepPoint point) {
  SplitPoint split{std::move(point)};
  v1::Series& series = split.series;
  split.address = site.AddressOf(series);
  if (site.served)
    split.sweep_address = report::SweepLink(site.project, site.branch, series);
  const std::string name = series.benchmark();
  const size_t end = SweptName(name, series.parameters()).size();
  if (end == name.size()) return split;
  (*series.mutable_parameters())["argument"] = name.substr(end + 1);
  series.set_benchmark(name.substr(0, end));
  return split;
}

// The parameter that takes the most numbers, if one takes three.
std::string SweptParameter(const PointGroup& points) {
  std::map<std::string, std::set<double>> numbers;
  for (const SplitPoint* point : points) {
    for (const auto& [name, text] : point->series.parameters()) {
      if (const auto number = SweptNumber(text)) numbers[name].insert(*number);
    }
  }
  std::string swept;
  size_t most = kLeastSweptValues - 1;
  for (const auto& [name, taken] : numbers) {
    if (taken.size() <= most) continue;
    swept = name;
    most = taken.size();
  }
  return swept;
}

NamedLines TraceLines(const PointGroup& points, const std::string& parameter) {
  std::map<std::string, SweepLine> lines;
  for (const SplitPoint* point : points) {
    model::StringMap others = point->series.parameters();
    const std::optional<double> x = SweptNumber(others[parameter]);
    if (!x) continue;
    others.erase(parameter);
    lines[report::JoinFacts({model::FormatParameters(others),
                             point->series.environment(), point->variant})]
         [*x] = point;
  }
  NamedLines ordered(lines.begin(), lines.end());
  std::ranges::sort(ordered, model::NaturallyBefore,
                    &NamedLines::value_type::first);
  return ordered;
}

// The nth line's mark, for Marker. Its shape tells it apart without its colour.
Html LineMarker(size_t n) {
  constexpr std::array<const char*, kLinesAPlot> kPaths = {
      "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
      "M-3.5-3.5h7v7h-7z",
      "M0-5l4.5 8h-9z",
      "M0-5l5 5-5 5-5-5z",
      "M0 5l4.5-8h-9z",
      "M5 0l-8 4.5v-9z"};
  return EmptyTag("path", {{"class", "solid"}, {"d", kPaths[n]}});
}

// The parameter's axis. On a logarithmic one, 0 stands a step before the rest.
class SweepAxis {
 public:
  explicit SweepAxis(const NamedLines& lines) {
    std::set<double> all;
    for (const auto& [name, line] : lines) {
      for (const auto& [x, point] : line) all.insert(x);
    }
    taken_.assign(all.begin(), all.end());
    std::vector<double> covered = taken_;
    if (covered.size() > 2 && covered[0] == 0 &&
        covered.back() / 20 > covered[1]) {
      covered[0] = zero_ = covered[1] / 2;
    }
    scale_.emplace(covered, "");
  }

  bool logarithmic() const { return scale_->logarithmic(); }
  double PositionOf(double x) const {
    return scale_->PositionOf(x == 0 ? zero_ : x);
  }

  // At values that were measured, as far as their labels have room.
  std::vector<Tick> Ticks() const {
    constexpr double kLeastGap = 0.14;
    std::vector<Tick> ticks;
    for (const double x : taken_) {
      if (ticks.empty() || PositionOf(x) - ticks.back().position >= kLeastGap)
        ticks.push_back({PositionOf(x), Format(x)});
    }
    return ticks;
  }

  static std::string Format(double x) {
    return std::abs(x) < 1e9 && x == std::trunc(x)
               ? report::FormatInteger(static_cast<int64_t>(x))
               : absl::StrCat(x);
  }

 private:
  std::vector<double> taken_;
  double zero_ = 0;
  std::optional<Scale> scale_;
};

Scale SweepValueScale(const Sweep& sweep) {
  std::vector<double> values;
  for (const auto& [name, line] : sweep.lines) {
    for (const auto& [x, point] : line) {
      if (point->value) values.push_back(*point->value);
    }
  }
  if (values.empty()) values.push_back(0);
  return {values, sweep.any->series.unit()};
}

// Failures have no value, so they stand above the plot. `caption` lists them.
Html DrawSweepLine(const Sweep& sweep, size_t n, const SweepAxis& x_axis,
                   const Scale& y_axis, Html& caption,
                   std::vector<PickedDot>& picked) {
  const auto& [name, line] = sweep.lines[n];
  const std::string color = NthColor(n);
  std::vector<Position> positions;
  std::map<std::string, std::vector<std::string>> failures;
  Html markers;
  double last_value = -1;
  double last_failure = -1;
  for (const auto& [number, point] : line) {
    const double x = x_axis.PositionOf(number);
    // Points that would hide each other are drawn once.
    double& last = model::IsFailure(point->status) ? last_failure : last_value;
    if (x - last < kLeastPointGap) continue;
    last = x;
    const std::string place =
        absl::StrCat(sweep.parameter, "=", SweepAxis::Format(number));
    if (point->value) {
      positions.push_back({x, y_axis.PositionOf(*point->value)});
      const std::string value =
          report::FormatValue(*point->value, sweep.any->series.unit());
      // A point with no line to follow is easy to miss.
      const bool alone = line.size() <= 2;
      picked.push_back(
          {Readout(point->address,
                   report::JoinFacts({value, place, name, point->origin})),
           positions.back()});
      markers +=
          Marker(positions.back(), color, "",
                 {LineMarker(n),
                  alone ? Label(value, "middle", 0, 18, "halo") : Html()});
    }
    if (!model::IsFailure(point->status)) continue;
    const std::string how =
        report::DescribeStatus(point->status).Render(/*color=*/false);
    Html cross = Cross();
    if (failures.empty()) {
      cross += x > 0.7 ? Label(how, "end", -9, 4, "halo")
                       : Label(how, "start", 9, 4, "halo");
    }
    failures[how].push_back(place);
    markers += {Segment({x, 0}, {x, 1}, "guide " + color),
                Marker({x, 1}, color, report::JoinFacts({how, place, name}),
                       Tag("g", {{"transform", "translate(0 -10)"}}, cross))};
  }
  for (const auto& [how, places] : failures) {
    caption += Box("p", "bad",
                   {"✕ ", name, " ", how, " at ", report::JoinWords(places)});
  }
  return {Polyline(positions, color), markers};
}

Html DrawSweep(const Sweep& sweep) {
  const SweepAxis x_axis(sweep.lines);
  const Scale y_axis = SweepValueScale(sweep);
  const v1::Series& series = sweep.any->series;
  Html shapes = {ValueGrid(y_axis), BottomAxis(x_axis.Ticks())};
  Html legend;
  Html failures;
  std::vector<PickedDot> picked;
  for (size_t n = 0; n < sweep.lines.size(); ++n) {
    shapes += DrawSweepLine(sweep, n, x_axis, y_axis, failures, picked);
    if (sweep.lines[n].first.empty()) continue;
    const Html key = Marker({0.5, 0.5}, NthColor(n), "", LineMarker(n));
    legend += Box("span", "", {Drawing(12, 12, "", key), sweep.lines[n].first});
  }
  const auto axis = [](const std::string& name, bool logarithmic) {
    return logarithmic ? name + " (logarithmic)" : name;
  };
  const std::string axes =
      absl::StrCat(axis(series.metric().empty() ? "value" : series.metric(),
                        y_axis.logarithmic()),
                   " against ", axis(sweep.parameter, x_axis.logarithmic()));
  const std::string name = SweepTitle(series);
  const Html drawing = Drawing(0, 260, absl::StrCat(name, ": ", axes), shapes);
  return Card(Link(sweep.any->sweep_address, name), {},
              {Remark(report::JoinFacts(
                   {axes, report::DescribeDirection(series.direction())})),
               Box("div", "legend", legend),
               Box("figure", "",
                   {Plot(PickDots(drawing, picked)),
                    Box("figcaption", "", failures)})});
}

}  // namespace

absl::string_view SweptName(absl::string_view benchmark,
                            const model::StringMap& parameters) {
  const size_t slash = benchmark.rfind('/');
  if (slash == benchmark.npos || !SweptNumber(benchmark.substr(slash + 1)) ||
      parameters.contains("argument")) {
    return benchmark;
  }
  return benchmark.substr(0, slash);
}

bool MaySweep(const v1::Series& series) {
  return SweptName(series.benchmark(), series.parameters()) !=
             series.benchmark() ||
         std::ranges::any_of(series.parameters(), [](const auto& parameter) {
           return SweptNumber(parameter.second).has_value();
         });
}

std::string SweepTitle(const v1::Series& series) {
  return report::JoinFacts(
      {series.suite(),
       std::string(SweptName(series.benchmark(), series.parameters()))});
}

Html SweepSection(std::vector<SweepPoint> points, size_t most_plots,
                  const Site& site) {
  constexpr size_t kMostChips = 30;
  std::vector<SplitPoint> split;
  split.reserve(points.size());
  std::map<std::pair<bool, std::string>, PointGroup> benchmarks;
  for (SweepPoint& point : points) {
    if (!MaySweep(point.series)) continue;
    const v1::Series& series =
        split.emplace_back(SplitOffArgument(site, std::move(point))).series;
    const absl::string_view end("\0", 1);
    benchmarks[{series.auxiliary(),
                absl::StrCat(series.suite(), end, series.benchmark(), end,
                             series.metric(), end, series.unit())}]
        .push_back(&split.back());
  }
  Html plots;
  Html chips;
  size_t drawn = 0;
  size_t linked = 0;
  size_t omitted = 0;
  for (const auto& [key, group] : benchmarks) {
    const std::string parameter = SweptParameter(group);
    if (parameter.empty()) continue;
    const SplitPoint& any = *group.front();
    if (drawn == most_plots && site.served && linked < kMostChips) {
      ++linked;
      chips +=
          Chip(any.sweep_address,
               report::JoinFacts({SweepTitle(any.series), any.series.metric()}),
               false);
      continue;
    }
    const NamedLines lines = TraceLines(group, parameter);
    for (size_t first = 0; first < lines.size(); first += kLinesAPlot) {
      if (drawn == most_plots) {
        ++omitted;
        continue;
      }
      ++drawn;
      const size_t end = std::min(lines.size(), first + kLinesAPlot);
      plots +=
          DrawSweep({&any, parameter,
                     NamedLines(lines.begin() + first, lines.begin() + end)});
    }
  }
  return Section("Sweeps",
                 {Box("div", "cards", plots), Box("nav", "chips", chips),
                  OmittedRemark(omitted, "plot")});
}

}  // namespace benchwatch::html
