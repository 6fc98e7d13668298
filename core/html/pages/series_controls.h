// Choosing the stretch of a history that its page draws, and what lies over it.
#ifndef CORE_HTML_PAGES_SERIES_CONTROLS_H_
#define CORE_HTML_PAGES_SERIES_CONTROLS_H_

#include <string>
#include <vector>

#include "benchwatch/v1/series.pb.h"
#include "core/html/markup.h"
#include "core/html/site.h"

namespace benchwatch::html {

// How many commits a series' page draws unless its reader asks otherwise, and
// how many at most.
inline constexpr int kDefaultCommits = 1000;
inline constexpr int kMostCommits = 10'000;

// Environments and branches, by name.
struct Places {
  std::vector<std::string> environments;
  std::vector<std::string> branches;
};

// What the address of a series' page asks for.
struct SeriesView {
  bool narrowed() const { return !from.empty() || !to.empty(); }

  // How many of the newest commits of the stretch.
  int commits = kDefaultCommits;
  // The ends of the stretch: each a revision, a tag, a date or empty.
  std::string from;
  std::string to;
  Places overlaid;
};

// All of these are nothing in a file.

// The usual lengths, and a form for any other stretch.
Html StretchControls(const Site& site, const v1::Series& series,
                     const SeriesView& view);

// To stand above the plot: a link to each part of a long one.
Html ZoomLinks(const Site& site, const v1::Series& series,
               const SeriesView& view);

// A switch for each of `others`.
Html OverlayChips(const Site& site, const v1::Series& series,
                  const SeriesView& view, const Places& others);

}  // namespace benchwatch::html

#endif  // CORE_HTML_PAGES_SERIES_CONTROLS_H_
