// Sets of values one above the other, on one axis.
#ifndef CORE_HTML_PLOTS_DISTRIBUTION_PLOT_H_
#define CORE_HTML_PLOTS_DISTRIBUTION_PLOT_H_

#include <optional>
#include <string>
#include <vector>

#include "core/html/markup.h"

namespace benchwatch::html {

// Where a value comes from.
struct Provenance {
  std::string words;
  // May be empty.
  std::string address;
};

struct Distribution {
  std::string name;
  // The CSS class of its colour.
  std::string color;
  // May be empty.
  std::vector<double> values;
  // The value that tables give for it. By default its median.
  std::optional<double> level;
  // What else there is to say of it, such as how often it failed.
  Html remark;
  // If set, it stands in place of the level and the number of values.
  Html summary;
  // One for each of `values`, or none.
  std::vector<Provenance> origins;
  // False saves the room that choosing its dots takes.
  bool pickable = true;
};

// A dot for each value, piled up where they crowd, so that a second mode shows;
// the level is a line and the interquartile range a band. Of very many values,
// evenly spaced ranks are drawn, with the two extremes.
Html PlotDistributions(std::vector<Distribution> distributions,
                       const std::string& unit);

// The CSS class of the nth colour of a palette that implies no verdict.
std::string NthColor(size_t n);

}  // namespace benchwatch::html

#endif  // CORE_HTML_PLOTS_DISTRIBUTION_PLOT_H_
