#include "core/html/pages/series_page.h"

#include <algorithm>
#include <iterator>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/html/layout.h"
#include "core/html/pages/finding_parts.h"
#include "core/html/pages/sweep_page.h"
#include "core/html/plots/distribution_plot.h"
#include "core/html/plots/history_plot.h"
#include "core/html/references.h"
#include "core/report/finding_rows.h"
#include "core/report/history.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::html {
namespace {

Html OverlayLegend(const v1::Series& series, const Histories& histories) {
  if (histories.overlays.empty()) return {};
  Html legend =
      Box("span", NthColor(0),
          {"● ",
           report::JoinFacts({series.environment(), histories.list.branch()})});
  for (size_t n = 0; const Overlay& overlay : histories.overlays) {
    legend += Box("span", NthColor(++n),
                  {"● ", overlay.name,
                   std::ranges::any_of(overlay.series.points(), WasMeasured)
                       ? ""
                       : " (no values of its own here)"});
  }
  return Box("div", "legend", legend);
}

Html MarkTable(const Site& site, const report::MarkedPoints& marked) {
  report::Table table =
      MakeHeadedFindingTable({{"mark"}, {"commit"}, {"date"}, {"incident"}});
  for (const auto& [point, finding] : marked) {
    report::AddFindingRow(
        {{absl::StrCat(table.rows.size() + 1), report::EffectTone(*finding)},
         report::DescribeOrigin(*finding),
         {report::DateOfOrigin(*finding), report::Tone::kFaint},
         {}},
        {finding}, v1::STATE_UNSPECIFIED, table);
  }
  HtmlTable html_table(table);
  auto row = html_table.rows.begin();
  auto texts = table.rows.begin();
  for (const auto& [point, finding] : marked) {
    std::vector<Html>& cells = *row++;
    cells[1] = OriginLink(site, *finding);
    cells.back() = LinkMentions(site, texts++->back());
    if (const int64_t id = finding->incident_id(); id > 0) {
      cells[3] =
          Link(site.AddressOfIncident(id), absl::StrCat("incident ", id));
    }
  }
  std::ranges::reverse(html_table.rows);
  return html_table.Draw();
}

Html NewestDistributions(const Site& site, const v1::Series& series,
                         const report::MarkedPoints& marked) {
  constexpr int kMostCards = 2;
  Html cards;
  int drawn = 0;
  size_t number = marked.size();
  for (auto mark = marked.rbegin(); number > 0 && drawn < kMostCards;
       ++mark, --number) {
    const v1::Finding& finding = *mark->second;
    const Html plot = PlotBeforeAndAfter(site, series, finding, mark->first);
    if (plot.empty()) continue;
    ++drawn;
    cards += Card({absl::StrCat("Mark ", number,
                                finding.has_rerun_time() ? ", with " : ", at "),
                   OriginLink(site, finding)},
                  report::DescribeChange(finding), plot);
  }
  return Box("div", "cards", cards);
}

Html NewestPoints(const Site& site, const v1::Series& series) {
  using report::Column;
  HtmlTable html_table({.columns = {{"commit", Column::kFullName},
                                    {"time (UTC)"},
                                    {"value", Column::kRight},
                                    {"runs", Column::kProse}}});
  constexpr int kMostRuns = 5;
  for (auto point = series.points().rbegin();
       point != series.points().rend() &&
       std::ssize(html_table.rows) < kListedPoints;
       ++point) {
    if (!WasMeasured(*point)) continue;
    std::vector<Html> runs;
    const int count = site.served ? point->run_ids_size() : 0;
    if (count > kMostRuns) runs.emplace_back("…");
    for (int i = std::max(0, count - kMostRuns); i < count; ++i) {
      runs.push_back(
          RunLink(site, point->run_ids(i), absl::StrCat(point->run_ids(i))));
    }
    html_table.rows.push_back(
        {CommitWithSubject(site, point->commit()),
         Box("span", "faint", report::FormatTime(point->time())),
         report::DescribeOutcome(*point, series.unit()), JoinHtmlFacts(runs)});
  }
  return html_table.Draw();
}

Html SweepsOf(const Site& site, const Histories& histories) {
  constexpr size_t kMostPlots = 2;
  return NewestSweeps(site, histories.swept, kMostPlots);
}

}  // namespace

Html SeriesPageBody(const Site& site, const v1::Series& series,
                    const Histories& histories) {
  constexpr size_t kMostMarks = 40;
  const SeriesView& view = histories.view;
  const auto measured = std::ranges::count_if(series.points(), WasMeasured);
  const Html heading = Heading(
      model::BenchmarkName(series),
      report::JoinFacts({series.metric(), series.environment(),
                         histories.list.branch(),
                         report::FormatCount(measured, "commit"),
                         report::DescribeDirection(series.direction())}));
  const Html controls = StretchControls(site, series, view);
  if (series.points().empty()) {
    return {
        heading, controls,
        Box("p", "card",
            view.narrowed()
                ? "Nothing was measured in this stretch. Choose a wider one."
                : "This branch has never measured it.")};
  }
  report::MarkedPoints marked =
      report::PlaceFindings(series, histories.findings);
  const size_t unmarked = marked.size() - std::min(marked.size(), kMostMarks);
  marked.erase(marked.begin(), std::next(marked.begin(), unmarked));
  // One dot says less than the sweep that it is part of.
  const Html sweeps = SweepsOf(site, histories);
  const Html plot =
      Box("div", "card",
          {OverlayLegend(series, histories), ZoomLinks(site, series, view),
           PlotHistory(site, series, marked, 300, MarkLabels::kNumbers,
                       histories.overlays)});
  return {
      heading,
      measured == 1 ? sweeps : Html(),
      controls,
      OverlayChips(site, series, view, histories.others),
      plot,
      Remark("Point at the plot, tap it or use the arrow keys to read any "
             "commit's value."),
      Remark(histories.caveat),
      Remark(histories.list.order_approximate()
                 ? "Commits whose parents are unknown are ordered by time."
                 : ""),
      Section("Changes",
              {MarkTable(site, marked), OmittedRemark(unmarked, "change")}),
      Section("Before and after", NewestDistributions(site, series, marked)),
      measured == 1 ? Html() : sweeps,
      Section("Newest commits", NewestPoints(site, series))};
}

Html SeriesTable(const Site& site,
                 const google::protobuf::RepeatedPtrField<v1::Series>& list) {
  const report::Labeler label(list);
  HtmlTable html_table({.columns = {{"benchmark", report::Column::kFullName},
                                    {"newest", report::Column::kRight},
                                    {"trend"}}});
  for (const v1::Series& series : list) {
    html_table.rows.push_back(
        {Link(site.AddressOf(series), label(series)),
         series.points().empty()
             ? report::Text("no data", report::Tone::kFaint)
             : report::DescribeOutcome(*series.points().rbegin(),
                                       series.unit()),
         PlotTrend(series, 170)});
  }
  return html_table.Draw();
}

std::string SeriesPage(const Site& site, const Histories& histories) {
  const auto& list = histories.list.series();
  const std::string& name = list[0].benchmark();
  if (list.size() == 1)
    return Document(site, name, SeriesPageBody(site, list[0], histories));
  return Document(site, name,
                  {Heading(name, "Several series match. Choose one."),
                   SweepsOf(site, histories), SeriesTable(site, list),
                   Remark(histories.list.next_page_token().empty()
                              ? ""
                              : "These are only the first. To narrow them, add "
                                "param=KEY=VALUE, metric=NAME or "
                                "environment=NAME to the address.")});
}

}  // namespace benchwatch::html
