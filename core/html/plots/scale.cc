#include "core/html/plots/scale.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/report/numbers.h"

namespace benchwatch::html {
namespace {

// Linear values are divided by this, so that no difference of two overflows.
constexpr double kHeadroom = 8;

bool CountsBytes(const std::string& unit) {
  return unit == "B" || unit == "B/s";
}

// What FormatValue divides a value of this size by.
double PrintedUnit(double size, const std::string& unit) {
  if (unit == "s") return size >= 7200 ? 3600 : size >= 120 ? 60 : 1;
  if (!CountsBytes(unit) || size < 1024) return 1;
  return std::pow(1024, std::floor(std::log2(size) / 10));
}

// The first of 1, 2, 5, 10, 20 and so on that is at least `least`.
double RoundStep(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

// "1.5 ms" for "1.500 ms".
std::string TickLabel(double value, const std::string& unit) {
  // A unit of the user's own could be longer than the margin.
  const bool is_known = unit == "s" || unit == "1/s" || CountsBytes(unit);
  std::string label = report::FormatValue(value, is_known ? unit : "");
  const size_t point = label.find('.');
  if (point == std::string::npos) return label;
  const size_t end =
      std::min(label.size(), label.find_first_not_of("0123456789", point + 1));
  const size_t last = label.find_last_not_of('0', end - 1);
  const size_t kept = last == point ? point : last + 1;
  return label.erase(kept, end - kept);
}

}  // namespace

Scale::Scale(const std::vector<double>& values, std::string unit)
    : unit_(std::move(unit)) {
  constexpr double kMargin = 0.06;
  constexpr double kNarrowest = 0.04;
  const auto [lowest, highest] = std::ranges::minmax(values);
  logarithmic_ = lowest > 0 && highest / 20 > lowest;
  low_ = Transform(lowest);
  high_ = Transform(highest);
  const double span = high_ - low_;
  double margin = span * kMargin;
  if (!logarithmic_)
    margin = std::max(margin, (std::abs(high_) * kNarrowest - span) / 2);
  if (margin < 1e-300) margin = 1 / kHeadroom;
  low_ -= margin;
  high_ += margin;
  if (!logarithmic_ && lowest >= 0) low_ = std::max(low_, 0.0);
}

double Scale::Transform(double value) const {
  return logarithmic_ ? std::log(std::max(value, 0.0)) : value / kHeadroom;
}

double Scale::PositionOf(double value) const {
  return (Transform(value) - low_) / (high_ - low_);
}

std::vector<double> Scale::RoundValues(int most) const {
  std::vector<double> values;
  if (!logarithmic_) {
    const double unit =
        PrintedUnit(std::min(1e300, std::max(-low_, high_) * kHeadroom), unit_);
    const double step =
        unit * RoundStep((high_ - low_) / most * kHeadroom / unit);
    const double first = std::ceil(low_ / step * kHeadroom);
    for (int i = 0; i < most; ++i) values.push_back((first + i) * step);
    return values;
  }
  const double base = CountsBytes(unit_) ? 2 : 10;
  const double powers = (high_ - low_) / std::log(base);
  const double stride = std::ceil(powers / most);
  const double first = std::floor(low_ / std::log(base) / stride);
  for (int i = 0; i <= most + 1; ++i) {
    values.push_back(std::pow(base, (first + i) * stride));
    if (base == 10 && 2 * powers <= most) values.push_back(3 * values.back());
  }
  return values;
}

std::vector<Tick> Scale::Ticks(int most) const {
  std::vector<Tick> ticks;
  for (const double value : RoundValues(most)) {
    const double position = PositionOf(value);
    if (position >= 0 && position <= 1 && std::ssize(ticks) < most)
      ticks.push_back({position, TickLabel(value, unit_)});
  }
  return ticks;
}

}  // namespace benchwatch::html
