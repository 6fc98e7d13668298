// Laying a series over its other environments and branches.
#ifndef CORE_HTML_PLOTS_OVERLAY_H_
#define CORE_HTML_PLOTS_OVERLAY_H_

#include <string>
#include <vector>

#include "benchwatch/v1/series.pb.h"

namespace benchwatch::html {

// More could not be told apart by their colours.
inline constexpr size_t kMostOverlays = 5;

struct Overlay {
  // That of its environment or its branch.
  std::string name;
  v1::Series series;
};

// False for the gaps that AlignOverlays leaves.
inline bool WasMeasured(const v1::Point& point) {
  return point.has_value() || point.status() != v1::STATUS_UNSPECIFIED;
}

// Gives `series` and the overlays the same commits, in an order that keeps each
// one's own; times decide the rest. Where one did not measure a commit, its
// point has no status and no value. So has an overlay's point that is just the
// series' own, as before two branches part.
void AlignOverlays(v1::Series& series, std::vector<Overlay>& overlays);

}  // namespace benchwatch::html

#endif  // CORE_HTML_PLOTS_OVERLAY_H_
