#include "core/analysis/findings/windows.h"

#include <algorithm>

#include "core/model/series.h"

namespace benchwatch::analysis {

std::vector<Window> PlanWindows(int commit_count) {
  std::vector<Window> windows;
  for (int begin = 0; begin < commit_count; begin += kWindowCore) {
    const int end = std::min(commit_count, begin + kWindowCore);
    windows.push_back({.begin = std::max(0, begin - kWindowMargin),
                       .end = std::min(commit_count, end + kWindowMargin),
                       .core_begin = begin,
                       .core_end = end});
  }
  return windows;
}

bool WindowView::HasPast(const v1::Series& series) const {
  return !earlier_.empty() && earlier_.contains(model::SeriesKey(series));
}

bool WindowView::Reports(int first, int last) const {
  return window_.begin + last >= window_.core_begin - kBorderSlack &&
         window_.begin + first < window_.core_end + kBorderSlack;
}

v1::Finding WindowView::NewFinding(const v1::Series& series, v1::Kind kind,
                                   int last_good, int commit,
                                   int first_bad) const {
  v1::Finding finding;
  model::CopySeriesFields(series, &finding);
  finding.set_environment(timeline_.environment);
  finding.set_kind(kind);
  finding.set_last_good_commit(timeline_.commits[last_good]);
  finding.set_commit(timeline_.commits[commit]);
  finding.set_first_bad_commit(timeline_.commits[first_bad]);
  return finding;
}

}  // namespace benchwatch::analysis
