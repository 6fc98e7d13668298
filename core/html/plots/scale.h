// An axis: the position of each value on it, and its labelled ticks.
#ifndef CORE_HTML_PLOTS_SCALE_H_
#define CORE_HTML_PLOTS_SCALE_H_

#include <string>
#include <vector>

namespace benchwatch::html {

struct Tick {
  double position;
  std::string label;
};

class Scale {
 public:
  // Covers `values`, which must not be empty, with a margin. It is logarithmic
  // if they span more than a factor of 20, and it spans at least 4% of the
  // largest value, so that a tiny change does not look large.
  Scale(const std::vector<double>& values, std::string unit);

  bool logarithmic() const { return logarithmic_; }

  // From 0 to 1 for what it covers, and beyond for what it does not.
  double PositionOf(double value) const;

  // At most `most`, and in rising order.
  std::vector<Tick> Ticks(int most) const;

 private:
  // Maps a value to the space in which the axis is linear.
  double Transform(double value) const;
  std::vector<double> RoundValues(int most) const;

  std::string unit_;
  bool logarithmic_;
  // The ends of the axis, after Transform.
  double low_;
  double high_;
};

}  // namespace benchwatch::html

#endif  // CORE_HTML_PLOTS_SCALE_H_
