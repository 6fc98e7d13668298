// The geometry of windows, and what the stages that examine one share.
#ifndef CORE_ANALYSIS_FINDINGS_WINDOWS_H_
#define CORE_ANALYSIS_FINDINGS_WINDOWS_H_

#include <string>

#include "benchwatch/v1/finding.pb.h"
#include "core/analysis/findings/findings.h"
#include "core/model/history.h"

namespace benchwatch::analysis {

inline constexpr int kWindowCore = 256;
inline constexpr int kWindowMargin = 96;
// A window also reports the changes this near to its core.
inline constexpr int kBorderSlack = 8;

// A window and its timeline. All commits are given as indexes into that
// timeline.
class WindowView {
 public:
  WindowView(const model::Timeline& timeline, const Window& window,
             const EarlierSeries& earlier)
      : timeline_(timeline), window_(window), earlier_(earlier) {}

  const model::Timeline& timeline() const { return timeline_; }
  // True if the series was measured before the window.
  bool HasPast(const v1::Series& series) const;
  // True if the window is full, so that no later commit will enter it.
  bool closed() const {
    return window_.end - window_.core_end >= kWindowMargin;
  }

  // Whether the window reports a change somewhere from `first` to `last`. Two
  // windows may place one change a little differently, so both report changes
  // near their border, or else both might miss one.
  bool Reports(int first, int last) const;

  // A finding whose cause is after `last_good` and no later than `first_bad`.
  v1::Finding NewFinding(const v1::Series& series, v1::Kind kind, int last_good,
                         int commit, int first_bad) const;

 private:
  const model::Timeline& timeline_;
  Window window_;
  const EarlierSeries& earlier_;
};

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_FINDINGS_WINDOWS_H_
