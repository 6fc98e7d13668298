// An axis: where values lie on it, and which round ones label it.
#ifndef CORE_HTML_SCALE_H_
#define CORE_HTML_SCALE_H_

#include <string>
#include <vector>

namespace benchwatch::html {

struct Tick {
  double place;
  std::string label;
};

class Scale {
 public:
  // Covers `values`, which must not be empty, with a margin. It is logarithmic
  // if they span more than a factor of 20, and never so narrow that a trifle
  // would fill it.
  Scale(const std::vector<double>& values, std::string unit);

  bool logarithmic() const { return logarithmic_; }

  // From 0 to 1 for what it covers, and beyond for what it does not.
  double PlaceOf(double value) const;

  // At most `most`, and in rising order.
  std::vector<Tick> Ticks(int most) const;

 private:
  double Stretch(double value) const;
  std::vector<double> RoundValues(int most) const;

  std::string unit_;
  bool logarithmic_;
  // Both are stretched.
  double low_;
  double high_;
};

}  // namespace benchwatch::html

#endif  // CORE_HTML_SCALE_H_
