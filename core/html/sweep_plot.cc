#include "core/html/sweep_plot.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "core/html/distribution_plot.h"
#include "core/html/layout.h"
#include "core/html/svg.h"
#include "core/model/normalize.h"
#include "core/model/series.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::html {
namespace {

// More lines than this cannot be told apart, and get a further plot.
constexpr size_t kLinesAPlot = 6;

constexpr double kLeastPointGap = 0.002;

using SweepLine = std::map<double, const Reading*>;
using NamedLines = std::vector<std::pair<std::string, SweepLine>>;

struct Sweep {
  // That of any of its readings.
  const v1::Series* series;
  std::string parameter;
  NamedLines lines;
};

std::optional<double> SweptNumber(absl::string_view text) {
  double number = 0;
  if (!absl::SimpleAtod(text, &number) || !std::isfinite(number)) return {};
  return number;
}

// Makes a parameter of the number that ends a name.
void SplitOffArgument(v1::Series& series) {
  const std::string name = series.benchmark();
  const size_t slash = name.rfind('/');
  if (slash == std::string::npos || !SweptNumber(name.substr(slash + 1)) ||
      series.parameters().contains("argument")) {
    return;
  }
  (*series.mutable_parameters())["argument"] = name.substr(slash + 1);
  series.set_benchmark(name.substr(0, slash));
}

// The parameter that takes the most numbers, if one takes three.
std::string SweptParameter(const std::vector<Reading>& readings) {
  std::map<std::string, std::set<double>> numbers;
  for (const Reading& reading : readings) {
    for (const auto& [name, text] : reading.series.parameters()) {
      if (const auto number = SweptNumber(text)) numbers[name].insert(*number);
    }
  }
  std::string swept;
  size_t most = 2;
  for (const auto& [name, taken] : numbers) {
    if (taken.size() <= most) continue;
    swept = name;
    most = taken.size();
  }
  return swept;
}

NamedLines TraceLines(const std::vector<Reading>& readings,
                      const std::string& parameter) {
  std::map<std::string, SweepLine> lines;
  for (const Reading& reading : readings) {
    model::StringMap others = reading.series.parameters();
    const std::optional<double> x = SweptNumber(others[parameter]);
    if (!x) continue;
    others.erase(parameter);
    lines[report::JoinFacts({model::FormatParameters(others),
                             reading.series.environment(), reading.variant})]
         [*x] = &reading;
  }
  return {lines.begin(), lines.end()};
}

// The nth line's mark, for Pin. Its shape tells it apart without its colour.
Html LineMarker(size_t n) {
  constexpr std::array<const char*, kLinesAPlot> kPaths = {
      "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
      "M-3.5-3.5h7v7h-7z",
      "M0-5l4.5 8h-9z",
      "M0-5l5 5-5 5-5-5z",
      "M0 5l4.5-8h-9z",
      "M5 0l-8 4.5v-9z"};
  return Leaf("path", {{"class", "solid"}, {"d", kPaths[n]}});
}

// The parameter's axis. On a logarithmic one, 0 stands a step before the rest.
class SweepAxis {
 public:
  explicit SweepAxis(const NamedLines& lines) {
    std::set<double> all;
    for (const auto& [name, line] : lines) {
      for (const auto& [x, reading] : line) all.insert(x);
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
  double PlaceOf(double x) const { return scale_->PlaceOf(x == 0 ? zero_ : x); }

  // At values that were measured, as far as their labels have room.
  std::vector<Tick> Ticks() const {
    constexpr double kLeastGap = 0.14;
    std::vector<Tick> ticks;
    for (const double x : taken_) {
      if (ticks.empty() || PlaceOf(x) - ticks.back().place >= kLeastGap)
        ticks.push_back({PlaceOf(x), Format(x)});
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
    for (const auto& [x, reading] : line) {
      if (reading->value) values.push_back(*reading->value);
    }
  }
  if (values.empty()) values.push_back(0);
  return {values, sweep.series->unit()};
}

// Failures have no value, so they stand above the plot. `caption` lists them.
Html DrawSweepLine(const Sweep& sweep, size_t n, const SweepAxis& across,
                   const Scale& up, Html& caption) {
  const auto& [name, line] = sweep.lines[n];
  const std::string color = NthColor(n);
  std::vector<Spot> spots;
  std::map<std::string, std::vector<std::string>> failures;
  Html pins;
  double last_value = -1;
  double last_failure = -1;
  for (const auto& [number, reading] : line) {
    const double x = across.PlaceOf(number);
    // Points that would hide each other are drawn once.
    double& last =
        model::IsFailure(reading->status) ? last_failure : last_value;
    if (x - last < kLeastPointGap) continue;
    last = x;
    const std::string place =
        absl::StrCat(sweep.parameter, "=", SweepAxis::Format(number));
    if (reading->value) {
      spots.push_back({x, up.PlaceOf(*reading->value)});
      const std::string value =
          report::FormatValue(*reading->value, sweep.series->unit());
      // A point with no line to follow is easy to miss.
      const bool alone = line.size() <= 2;
      pins += Pin(spots.back(), color, report::JoinFacts({value, place, name}),
                  {LineMarker(n),
                   alone ? Words(value, "middle", 0, 18, "halo") : Html()});
    }
    if (!model::IsFailure(reading->status)) continue;
    const std::string how =
        report::DescribeStatus(reading->status).Render(/*color=*/false);
    Html cross = Cross();
    if (failures.empty()) {
      cross += x > 0.7 ? Words(how, "end", -9, 4, "halo")
                       : Words(how, "start", 9, 4, "halo");
    }
    failures[how].push_back(place);
    pins += {Segment({x, 0}, {x, 1}, "guide " + color),
             Pin({x, 1}, color, report::JoinFacts({how, place, name}),
                 Tag("g", {{"transform", "translate(0 -10)"}}, cross))};
  }
  for (const auto& [how, places] : failures) {
    caption += Box("p", "bad",
                   {"✕ ", name, " ", how, " at ", report::JoinWords(places)});
  }
  return {Polyline(spots, color), pins};
}

Html DrawSweep(const Sweep& sweep) {
  const SweepAxis across(sweep.lines);
  const Scale up = SweepValueScale(sweep);
  const v1::Series& series = *sweep.series;
  Html shapes = {ValueGrid(up), BottomAxis(across.Ticks())};
  Html legend;
  Html failures;
  for (size_t n = 0; n < sweep.lines.size(); ++n) {
    shapes += DrawSweepLine(sweep, n, across, up, failures);
    if (sweep.lines[n].first.empty()) continue;
    const Html key = Pin({0.5, 0.5}, NthColor(n), "", LineMarker(n));
    legend += Box("span", "", {Drawing(12, 12, "", key), sweep.lines[n].first});
  }
  const auto axis = [](const std::string& name, bool logarithmic) {
    return logarithmic ? name + " (logarithmic)" : name;
  };
  const std::string axes =
      absl::StrCat(axis(series.metric().empty() ? "value" : series.metric(),
                        up.logarithmic()),
                   " against ", axis(sweep.parameter, across.logarithmic()));
  const std::string name =
      report::JoinFacts({series.suite(), series.benchmark()});
  return Card(name, {},
              {Remark(axes), Box("div", "legend", legend),
               Box("figure", "",
                   {Plot(260, absl::StrCat(name, ": ", axes), shapes),
                    Box("figcaption", "", failures)})});
}

}  // namespace

Html SweepSection(const std::vector<Reading>& readings, size_t most_plots) {
  using Key =
      std::tuple<bool, std::string, std::string, std::string, std::string>;
  std::map<Key, std::vector<Reading>> benchmarks;
  for (Reading reading : readings) {
    SplitOffArgument(reading.series);
    const v1::Series& series = reading.series;
    Key key(series.auxiliary(), series.suite(), series.benchmark(),
            series.metric(), series.unit());
    benchmarks[std::move(key)].push_back(std::move(reading));
  }
  Html plots;
  size_t count = 0;
  for (const auto& [key, group] : benchmarks) {
    const std::string parameter = SweptParameter(group);
    if (parameter.empty()) continue;
    const NamedLines lines = TraceLines(group, parameter);
    for (size_t first = 0; first < lines.size(); first += kLinesAPlot) {
      if (++count > most_plots) continue;
      const size_t end = std::min(lines.size(), first + kLinesAPlot);
      plots +=
          DrawSweep({&group.front().series, parameter,
                     NamedLines(lines.begin() + first, lines.begin() + end)});
    }
  }
  return Section("Sweeps",
                 {Box("div", "cards", plots),
                  RestRemark(count - std::min(count, most_plots), "plot")});
}

}  // namespace benchwatch::html
