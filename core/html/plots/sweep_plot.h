// Benchmarks against a numeric parameter, such as latency by message size.
#ifndef CORE_HTML_PLOTS_SWEEP_PLOT_H_
#define CORE_HTML_PLOTS_SWEEP_PLOT_H_

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"
#include "benchwatch/v1/series.pb.h"
#include "core/html/markup.h"
#include "core/html/site.h"
#include "core/model/series.h"

namespace benchwatch::html {

// One result that may be a point of a sweep.
struct SweepPoint {
  v1::Series series;
  // Distinguishes it from others of the same series, such as "base". May be
  // empty.
  std::string variant;
  std::optional<double> value;
  v1::Status status = v1::STATUS_OK;
  // Where it was measured, such as its commit. May be empty.
  std::string origin;
};

// `valued` is a Measurement, a Side or a Cell.
template <typename Valued>
SweepPoint ToSweepPoint(v1::Series series, std::string variant,
                        const Valued& valued) {
  SweepPoint point{std::move(series), std::move(variant), {}, valued.status()};
  if (valued.has_value()) point.value = valued.value();
  return point;
}

inline constexpr int kLeastSweptValues = 3;

// The name that the results of one sweep share: "BM_sort" of "BM_sort/1024".
absl::string_view SweptName(absl::string_view benchmark,
                            const model::StringMap& parameters);

// Whether the series has a number that could make it part of a sweep.
bool MaySweep(const v1::Series& series);

// The suite and the swept name.
std::string SweepTitle(const v1::Series& series);

// A section with a plot for each benchmark that ran at three or more values of
// a numeric parameter, or of a number that ends its name ("BM_sort/1024"). Each
// combination of its other parameters is a line. Nothing if there is none.
// On a served `site`, it links to those that it has no room for.
Html SweepSection(std::vector<SweepPoint> points, size_t most_plots,
                  const Site& site = {});

}  // namespace benchwatch::html

#endif  // CORE_HTML_PLOTS_SWEEP_PLOT_H_
