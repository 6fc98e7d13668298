#include "core/report/chart.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "core/model/normalize.h"
#include "core/model/unicode.h"
#include "core/report/numbers.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::report {
namespace {

constexpr int kChartRows = 11;
// A braille character is a grid of dots.
constexpr int kDotsAcross = 2;
constexpr int kDotsDown = 4;

// Maps values to heights from 0 to 1.
class ValueAxis {
 public:
  // `values` must not be empty.
  explicit ValueAxis(const std::vector<double>& values) {
    // The median of three neighbours keeps every level and drops every spike.
    std::vector<double> levels = {values.back()};
    for (size_t i = 2; i < values.size(); ++i) {
      levels.push_back(
          stats::Median({values[i - 2], values[i - 1], values[i]}));
    }
    const auto [lowest, highest] = std::ranges::minmax(values);
    const auto [low_level, high_level] = std::ranges::minmax(levels);
    logarithmic_ = lowest > 0 && high_level > 20 * low_level;
    low_ = Place(lowest);
    high_ = Place(highest);
    const double span = Place(high_level) - Place(low_level);
    const double floor = Place(low_level) - span / 2;
    const double ceiling = Place(high_level) + span / 2;
    const size_t outliers = std::ranges::count_if(values, [&](double value) {
      return Place(value) < floor || Place(value) > ceiling;
    });
    if (span > 0 && outliers * 25 <= values.size()) {
      low_ = std::max(low_, floor);
      high_ = std::min(high_, ceiling);
    }
  }

  bool logarithmic() const { return logarithmic_; }

  // Outside 0 to 1 for an outlier.
  double HeightOf(double value) const {
    return high_ > low_ ? (Place(value) - low_) / (high_ - low_) : 0.5;
  }

  double ValueAt(double height) const {
    const double place = std::lerp(low_, high_, height);
    return logarithmic_ ? std::exp(place) : place * 8;
  }

 private:
  // Scaled down, so that no difference of two places overflows.
  double Place(double value) const {
    return logarithmic_ ? std::log(value) : value / 8;
  }

  bool logarithmic_;
  double low_;
  double high_;
};

std::string Braille(uint8_t dots) {
  return model::EncodeCharacter(0x2800 + dots);
}

// The plot, then the axis, then the row of marks.
class Canvas {
 public:
  static constexpr int kAxisRow = kChartRows;
  static constexpr int kMarkRow = kChartRows + 1;

  Canvas(int points, int most_columns)
      : points_(points),
        columns_(std::min(most_columns, std::max(24, (points - 1) * 4 + 1))),
        cells_(kMarkRow + 1, std::vector<Cell>(columns_)) {
    for (Cell& cell : cells_[kAxisRow]) cell.symbol = {"─", Tone::kFaint};
  }

  int columns() const { return columns_; }

  void Plot(int point, double height) {
    constexpr uint8_t kDotBits[kDotsDown][kDotsAcross] = {
        {0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    if (height > 1) return Put(0, point, {"↑", Tone::kFaint});
    if (height < 0) return Put(kChartRows - 1, point, {"↓", Tone::kFaint});
    if (points_ * 2 <= columns_) {
      // A few braille dots would be easy to miss.
      return Put(std::lround((1 - height) * (kChartRows - 1)), point, "●");
    }
    const int x = DotOf(point);
    const int y = std::lround((1 - height) * (kChartRows * kDotsDown - 1));
    cells_[y / kDotsDown][x / kDotsAcross].dots |=
        kDotBits[y % kDotsDown][x % kDotsAcross];
  }

  void Put(int row, int point, Text symbol) {
    cells_[row][DotOf(point) / kDotsAcross].symbol = std::move(symbol);
  }

  void Mark(const ChartMark& mark) {
    const int column = DotOf(mark.point) / kDotsAcross;
    for (int row = 0; row < kChartRows; ++row) {
      Text& symbol = cells_[row][column].symbol;
      if (symbol.empty()) symbol = {"┊", mark.tone};
    }
    // Where two marks share a column, the later one stands beside it.
    auto& marks = cells_[kMarkRow];
    const auto free =
        std::find_if(marks.begin() + column, marks.end() - 1,
                     [](const Cell& c) { return c.symbol.empty(); });
    free->symbol = {mark.symbol, mark.tone};
  }

  Text Row(int row) const {
    Text line;
    std::string gap;
    for (const Cell& cell : cells_[row]) {
      if (cell.dots == 0 && cell.symbol.empty()) {
        gap += ' ';
      } else {
        line.Add(std::exchange(gap, ""))
            .Append(cell.dots != 0 ? Braille(cell.dots) : cell.symbol);
      }
    }
    return line;
  }

 private:
  struct Cell {
    uint8_t dots = 0;
    Text symbol;
  };

  int DotOf(int point) const {
    return std::lround(point * (columns_ - 0.5) * kDotsAcross / (points_ - 1));
  }

  int points_;
  int columns_;
  std::vector<std::vector<Cell>> cells_;
};

std::vector<double> ValuesFrom(const v1::Series& series, int first) {
  std::vector<double> values;
  for (int i = first; i < series.points_size(); ++i) {
    if (series.points(i).has_value())
      values.push_back(series.points(i).value());
  }
  return values;
}

// The first and the last commit, at the two ends of the axis.
Text AxisEnds(const v1::Series& series, int columns) {
  const auto name = [](const v1::Point& point) {
    return Text(point.has_time() ? FormatDate(point.time())
                                 : ShortRevision(point.commit()),
                Tone::kFaint);
  };
  const Text first = name(series.points(0)).Shortened(columns / 2 - 1);
  const Text last = name(*series.points().rbegin()).Shortened(columns / 2 - 1);
  return Text(first)
      .Add(std::string(columns - first.columns() - last.columns(), ' '))
      .Append(last);
}

}  // namespace

void RenderChart(const v1::Series& series, const std::vector<ChartMark>& marks,
                 Page& page) {
  const std::vector<double> values = ValuesFrom(series, 0);
  if (values.size() < 2) return;
  const ValueAxis axis(values);
  std::vector<Text> labels(kChartRows);
  int margin = 0;
  for (const int row : {0, kChartRows / 2, kChartRows - 1}) {
    labels[row] = Text(FormatValue(axis.ValueAt(1 - row / (kChartRows - 1.0)),
                                   series.unit()))
                      .Shortened(16);
    margin = std::max(margin, labels[row].columns());
  }
  if (axis.logarithmic()) labels[1] = {"log", Tone::kFaint};
  margin = std::max(margin, labels[1].columns());
  const int width = page.terminal().columns > 0 ? page.terminal().columns : 80;
  Canvas canvas(series.points_size(), std::clamp(width - margin - 2, 10, 150));
  for (int i = 0; const v1::Point& point : series.points()) {
    if (point.has_value()) canvas.Plot(i, axis.HeightOf(point.value()));
    if (model::IsFailure(point.status())) {
      canvas.Put(Canvas::kAxisRow, i, {"×", Tone::kBad});
    }
    ++i;
  }
  for (const ChartMark& mark : marks) canvas.Mark(mark);

  for (int row = 0; row < kChartRows; ++row) {
    const bool is_tick = row % (kChartRows / 2) == 0;
    page.AddLine(Text(labels[row])
                     .Add(is_tick ? " ┤" : " │", Tone::kFaint)
                     .Append(canvas.Row(row)),
                 margin - labels[row].columns());
  }
  page.AddLine(Text("└", Tone::kFaint).Append(canvas.Row(Canvas::kAxisRow)),
               margin + 1);
  if (!marks.empty()) page.AddLine(canvas.Row(Canvas::kMarkRow), margin + 2);
  page.AddLine(AxisEnds(series, canvas.columns()), margin + 2);
}

std::string Sparkline(const v1::Series& series, int count) {
  constexpr const char* kBars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const int first = std::max(0, series.points_size() - count);
  const std::vector<double> values = ValuesFrom(series, first);
  if (values.size() < 2) return "";
  const auto [low, high] = std::ranges::minmax(values);
  // A range under a quarter of the level is not stretched to look dramatic.
  const double span = std::max(high / 2 - low / 2, std::abs(high) / 8);
  std::string line;
  for (int i = first; i < series.points_size(); ++i) {
    const v1::Point& point = series.points(i);
    if (!point.has_value()) {
      line += model::IsFailure(point.status()) ? "×" : "·";
    } else {
      const double height = span > 0 ? (point.value() / 2 - low / 2) / span : 0;
      line += kBars[std::lround(height * 7)];
    }
  }
  return line;
}

}  // namespace benchwatch::report
