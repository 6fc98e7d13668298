// Inputs for plots and pages, and a way to look into their markup.
#ifndef TESTS_CORE_HTML_DRAWING_H_
#define TESTS_CORE_HTML_DRAWING_H_

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "benchwatch/v1/series.pb.h"

namespace benchwatch::html {

// The benchmark "parse", in seconds, at the commits c0, c1 and so on.
inline v1::Series SeriesWith(const std::vector<double>& values) {
  v1::Series series;
  series.set_benchmark("parse");
  series.set_unit("s");
  for (const double value : values) {
    v1::Point& point = *series.add_points();
    point.set_commit(absl::StrCat("c", series.points_size() - 1));
    point.set_status(v1::STATUS_OK);
    point.set_value(value);
  }
  return series;
}

inline int Occurrences(const std::string& markup, const std::string& part) {
  const std::vector<std::string> pieces = absl::StrSplit(markup, part);
  return static_cast<int>(pieces.size()) - 1;
}

}  // namespace benchwatch::html

#endif  // TESTS_CORE_HTML_DRAWING_H_
