#include "core/pages/sweep_loader.h"

#include "absl/strings/string_view.h"
#include "core/html/plots/sweep_plot.h"
#include "core/model/keep_if.h"
#include "core/model/status_macros.h"

namespace benchwatch::pages {
namespace {

constexpr int kMostSweptSeries = 500;

}  // namespace

absl::StatusOr<v1::ListHistoriesResponse> LoadSweep(Source& source,
                                                    const v1::Series& member) {
  const absl::string_view name =
      html::SweptName(member.benchmark(), member.parameters());
  v1::ListHistoriesRequest request;
  // "BM_sort/" finds all the names that go on with a number.
  request.set_benchmark(member.benchmark().substr(0, name.size() + 1));
  request.set_suite(member.suite());
  request.set_metric(member.metric());
  request.set_point_limit(1);
  ASSIGN_OR_RETURN(auto list, source.ListSeries(request, kMostSweptSeries));
  model::KeepIf(*list.mutable_series(), [&](const v1::Series& series) {
    return series.suite() == member.suite() &&
           html::SweptName(series.benchmark(), series.parameters()) == name;
  });
  return list;
}

absl::StatusOr<v1::ListHistoriesResponse> LoadSweeps(Source& source,
                                                     const std::string& find) {
  v1::ListHistoriesRequest request;
  request.set_search(find);
  request.set_point_limit(1);
  return source.ListSeries(request, kMostSweptSeries);
}

}  // namespace benchwatch::pages
