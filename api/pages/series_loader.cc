#include "api/pages/series_loader.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/civil_time.h"
#include "core/html/plots/sweep_plot.h"
#include "core/model/keep_if.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/pages/loader.h"
#include "core/pages/sweep_loader.h"

namespace benchwatch::pages {
namespace {

// In Unix seconds, both included.
struct Period {
  int64_t first = std::numeric_limits<int64_t>::min();
  int64_t last = std::numeric_limits<int64_t>::max();
};

// When the day begins in UTC. Unset if `text` is no date, and so a revision.
std::optional<int64_t> StartOfDay(const std::string& text) {
  absl::CivilDay day;
  if (text.size() > 10 || !absl::ParseCivilTime(text, &day)) return {};
  return absl::CivilSecond(day) - absl::CivilSecond(1970);
}

// Commits' times need not rise, so it cuts only at the two ends.
void CutToPeriod(Period period, v1::Series& series) {
  auto& points = *series.mutable_points();
  while (!points.empty() && points.rbegin()->time().seconds() > period.last)
    points.RemoveLast();
  const auto first = std::ranges::find_if(points, [&](const v1::Point& point) {
    return point.time().seconds() >= period.first;
  });
  points.DeleteSubrange(0, static_cast<int>(first - points.begin()));
}

void KeepNewest(int count, v1::Series& series) {
  series.mutable_points()->DeleteSubrange(
      0, std::max(0, series.points_size() - count));
}

// The API's stretches end at commits, so those that end at dates are cut here.
absl::StatusOr<v1::ListHistoriesResponse> LoadStretch(
    ApiSource& source, const v1::Series& wanted, const html::SeriesView& view) {
  constexpr int64_t kSecondsADay = 24 * 60 * 60;
  const std::optional<int64_t> from = StartOfDay(view.from);
  const std::optional<int64_t> to = StartOfDay(view.to);
  Period period;
  if (from) period.first = *from;
  if (to) period.last = *to + kSecondsADay - 1;
  v1::ListHistoriesRequest request;
  if (!from) request.set_first_commit(view.from);
  if (!to) request.set_last_commit(view.to);
  request.set_point_limit(to ? html::kMostCommits : view.commits);
  for (;;) {
    ASSIGN_OR_RETURN(auto list, source.FindSeries(wanted, request));
    if (list.series_size() != 1) return list;
    v1::Series& series = *list.mutable_series(0);
    const bool full = series.points_size() == html::kMostCommits;
    const std::string oldest = full ? series.points(0).commit() : "";
    const bool reaches_start =
        !full || series.points(0).time().seconds() < period.first;
    CutToPeriod(period, series);
    // A longer history is read further back, until it ends with the period.
    const std::string last =
        series.points().empty() ? oldest : series.points().rbegin()->commit();
    if (!to || reaches_start || last == request.last_commit() ||
        series.points_size() >= view.commits) {
      KeepNewest(view.commits, series);
      return list;
    }
    request.set_last_commit(last);
  }
}

absl::StatusOr<html::Places> FindOtherPlaces(ApiSource& source,
                                             v1::Series series,
                                             const std::string& branch) {
  constexpr int kBranches = 8;
  html::Places others;
  const std::string own = std::exchange(*series.mutable_environment(), "");
  v1::ListHistoriesRequest newest;
  newest.set_point_limit(1);
  ASSIGN_OR_RETURN(const auto list, source.FindSeries(series, newest));
  for (const v1::Series& other : list.series()) {
    if (other.environment() != own && !other.points().empty() &&
        model::SeriesKey(other) == model::SeriesKey(series)) {
      others.environments.push_back(other.environment());
    }
  }
  v1::ListBranchesRequest recent;
  recent.set_page_size(kBranches);
  ASSIGN_OR_RETURN(const auto found,
                   source.Call<v1::ListBranchesResponse>(recent));
  for (const v1::Branch& other : found.branches()) {
    if (other.name() != branch) others.branches.push_back(other.name());
  }
  return others;
}

html::Overlay OverlayOf(const std::string& name, const v1::Series& wanted,
                        v1::ListHistoriesResponse list) {
  model::KeepIf(*list.mutable_series(), [&wanted](const v1::Series& series) {
    return html::IsSameSeries(series, wanted);
  });
  return {name, list.series().empty() ? wanted : list.series(0)};
}

// Another branch lacks this one's commits, so times bound its stretch.
absl::StatusOr<html::Overlay> LoadBranchOverlay(ApiSource& source,
                                                const std::string& branch,
                                                const v1::Series& series,
                                                const html::SeriesView& view) {
  v1::ListHistoriesRequest request;
  request.set_branch(branch);
  request.set_point_limit(view.commits);
  const v1::Series wanted = html::SeriesOf(series);
  ASSIGN_OR_RETURN(auto list, source.FindSeries(wanted, request));
  html::Overlay overlay = OverlayOf(branch, wanted, std::move(list));
  Period period;
  if (!view.from.empty()) period.first = series.points(0).time().seconds();
  if (!view.to.empty())
    period.last = series.points().rbegin()->time().seconds();
  CutToPeriod(period, overlay.series);
  return overlay;
}

absl::Status AddOverlays(ApiSource& source, html::Histories& histories) {
  const html::SeriesView& view = histories.view;
  v1::Series& series = *histories.list.mutable_series(0);
  for (const std::string& name : view.overlaid.environments) {
    v1::Series wanted = html::SeriesOf(series);
    wanted.set_environment(name);
    ASSIGN_OR_RETURN(auto list, LoadStretch(source, wanted, view));
    histories.overlays.push_back(OverlayOf(name, wanted, std::move(list)));
  }
  for (const std::string& name : view.overlaid.branches) {
    ASSIGN_OR_RETURN(histories.overlays.emplace_back(),
                     LoadBranchOverlay(source, name, series, view));
  }
  html::AlignOverlays(series, histories.overlays);
  KeepNewest(view.commits, series);
  for (html::Overlay& overlay : histories.overlays)
    KeepNewest(view.commits, overlay.series);
  return absl::OkStatus();
}

// What is laid over it needs a switch too, even if it is no longer offered.
void AddMissing(const std::vector<std::string>& names,
                std::vector<std::string>& offered) {
  for (const std::string& name : names) {
    if (std::ranges::count(offered, name) == 0) offered.push_back(name);
  }
}

}  // namespace

absl::StatusOr<html::Histories> LoadSeriesView(ApiSource& source,
                                               const v1::Series& wanted,
                                               const html::SeriesView& view) {
  ASSIGN_OR_RETURN(auto list, LoadStretch(source, wanted, view));
  if (list.series().empty()) {
    return absl::NotFoundError(
        absl::StrCat("There is no such series of the benchmark ",
                     model::Quote(wanted.benchmark()), "."));
  }
  ASSIGN_OR_RETURN(html::Histories histories,
                   LoadSeries(source, std::move(list)));
  histories.view = view;
  const v1::Series& series = histories.list.series(0);
  if (html::MaySweep(series)) {
    ASSIGN_OR_RETURN(histories.swept, LoadSweep(source, series));
  }
  if (histories.list.series_size() > 1 || series.points().empty())
    return histories;
  ASSIGN_OR_RETURN(
      histories.others,
      FindOtherPlaces(source, html::SeriesOf(series), histories.list.branch()));
  AddMissing(view.overlaid.environments, histories.others.environments);
  AddMissing(view.overlaid.branches, histories.others.branches);
  RETURN_IF_ERROR(AddOverlays(source, histories));
  return histories;
}

}  // namespace benchwatch::pages
