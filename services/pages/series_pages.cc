#include "services/pages/series_pages.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "api/pages/series_loader.h"
#include "core/html/pages/sweep_page.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/pages/commit_loader.h"
#include "core/pages/sweep_loader.h"
#include "services/pages/query.h"

namespace benchwatch::pages {
namespace {

std::vector<std::string> DistinctValues(const runtime::HttpRequest& request,
                                        const std::string& wanted) {
  std::vector<std::string> values;
  for (const auto& [name, value] : request.query) {
    if (name == wanted && !value.empty() &&
        std::ranges::count(values, value) == 0) {
      values.push_back(value);
    }
  }
  return values;
}

absl::StatusOr<html::SeriesView> ReadSeriesView(
    const runtime::HttpRequest& request) {
  html::SeriesView view{
      .from = QueryText(request, "from"),
      .to = QueryText(request, "to"),
      .overlaid = {DistinctValues(request, "with_environment"),
                   DistinctValues(request, "with_branch")}};
  absl::StripAsciiWhitespace(&view.from);
  absl::StripAsciiWhitespace(&view.to);
  ASSIGN_OR_RETURN(const int64_t commits,
                   QueryNumber(request, "commits", html::kMostCommits));
  if (view.narrowed()) view.commits = html::kMostCommits;
  if (commits > 0) view.commits = static_cast<int>(commits);
  if (view.overlaid.environments.size() + view.overlaid.branches.size() >
      html::kMostOverlays) {
    return absl::InvalidArgumentError(
        absl::StrCat("Give with_environment and with_branch at most ",
                     html::kMostOverlays, " times in all."));
  }
  return view;
}

}  // namespace

absl::StatusOr<std::string> AnswerSeries(const runtime::HttpRequest& request,
                                         const html::Site& site,
                                         ApiSource& source) {
  ASSIGN_OR_RETURN(const v1::Series wanted, ReadSeriesQuery(request));
  ASSIGN_OR_RETURN(const html::SeriesView view, ReadSeriesView(request));
  ASSIGN_OR_RETURN(const html::Histories histories,
                   LoadSeriesView(source, wanted, view));
  ASSIGN_OR_RETURN(const html::Site described,
                   CommitLoader().Add(histories).Load(source, site));
  return html::SeriesPage(described, histories);
}

absl::StatusOr<std::string> AnswerSweep(const runtime::HttpRequest& request,
                                        const html::Site& site,
                                        ApiSource& source) {
  ASSIGN_OR_RETURN(const v1::Series member, ReadSeriesQuery(request));
  ASSIGN_OR_RETURN(const auto list, LoadSweep(source, member));
  if (list.series().empty()) {
    return absl::NotFoundError(absl::StrCat(
        "There is no benchmark ", model::Quote(member.benchmark()), "."));
  }
  return html::SweepPage(site, list);
}

}  // namespace benchwatch::pages
