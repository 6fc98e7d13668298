// Lets a reader choose a plot's dots by mouse, touch or keyboard, with no
// script. Each dot is a radio button, so a whole plot is one stop for Tab and
// the arrow keys move within it. The chosen one's readout shows below the plot.
#ifndef CORE_HTML_PLOTS_PICKER_H_
#define CORE_HTML_PLOTS_PICKER_H_

#include <optional>
#include <string>
#include <vector>

#include "core/html/markup.h"
#include "core/html/plots/svg.h"

namespace benchwatch::html {

// What a dot stands for, as one element. `address` may be empty.
Html Readout(const std::string& address, const Html& words);

struct PickedColumn {
  // One element.
  Html readout;
  // The height of its dot, if it has one.
  std::optional<double> y;
  // True if no other dot is near, so that its dot may take clicks that would
  // otherwise go to neighbouring columns.
  bool lone = false;
};

struct PickedDot {
  // One element.
  Html readout;
  Position position;
};

// Lays equal columns over `drawing`. The one at `chosen` is read out at first.
Html PickColumns(const Html& drawing, const std::vector<PickedColumn>& columns,
                 size_t chosen);

// Lays single dots over `drawing`. The arrow keys follow their order.
Html PickDots(const Html& drawing, const std::vector<PickedDot>& dots);

}  // namespace benchwatch::html

#endif  // CORE_HTML_PLOTS_PICKER_H_
