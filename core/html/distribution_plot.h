// Sets of values one above the other, on one axis.
#ifndef CORE_HTML_DISTRIBUTION_PLOT_H_
#define CORE_HTML_DISTRIBUTION_PLOT_H_

#include <optional>
#include <string>
#include <vector>

#include "core/html/markup.h"

namespace benchwatch::html {

struct Distribution {
  std::string name;
  // The class of its colour.
  std::string color;
  // May be empty.
  std::vector<double> values;
  // What the tables say of it. By default its median.
  std::optional<double> level;
  // What else there is to say of it, such as how often it failed.
  Html remark;
  // If set, it stands in place of the level and the number of values.
  Html summary;
};

// A dot for each value, piled up where they crowd, so that a second mode shows;
// the level is a line and the middle half a band. Of very many values, evenly
// spaced ranks are drawn, with the two extremes.
Html PlotDistributions(std::vector<Distribution> distributions,
                       const std::string& unit);

// The class of the nth colour of those that only tell things apart.
std::string NthColor(size_t n);

}  // namespace benchwatch::html

#endif  // CORE_HTML_DISTRIBUTION_PLOT_H_
