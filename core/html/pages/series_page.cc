#include "core/html/pages/series_page.h"

#include <algorithm>
#include <iterator>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/html/layout.h"
#include "core/html/pages/finding_parts.h"
#include "core/html/plots/history_plot.h"
#include "core/report/finding_rows.h"
#include "core/report/history.h"
#include "core/report/links.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::html {
namespace {

Html RangeChips(const Site& site, const v1::Series& series, int commits) {
  constexpr int kFewestCommits = 100;
  if (!site.served || series.points_size() < std::min(commits, kFewestCommits))
    return {};
  Html chips;
  for (const int count : {kFewestCommits, kDefaultCommits, kMostCommits}) {
    chips += Chip(absl::StrCat(site.AddressOf(series), "&commits=", count),
                  "last " + report::FormatInteger(count), count == commits);
    if (series.points_size() < std::min(count, commits) && count >= commits)
      break;
  }
  return Box("nav", "chips", chips);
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
  for (const auto& [point, finding] : marked) {
    std::vector<Html>& cells = *row++;
    cells[1] = Box("code", "", cells[1]);
    if (const int64_t id = finding->incident_id(); id > 0) {
      cells[3] =
          Link(site.AddressOfIncident(id), absl::StrCat("incident ", id));
    }
  }
  std::ranges::reverse(html_table.rows);
  return html_table.Draw();
}

Html NewestDistributions(const v1::Series& series,
                         const report::MarkedPoints& marked) {
  constexpr int kMostCards = 2;
  Html cards;
  int drawn = 0;
  size_t number = marked.size();
  for (auto mark = marked.rbegin(); number > 0 && drawn < kMostCards;
       ++mark, --number) {
    const v1::Finding& finding = *mark->second;
    const Html plot = PlotBeforeAndAfter(series, finding, mark->first);
    if (plot.empty()) continue;
    ++drawn;
    cards +=
        Card(absl::StrCat("Mark ", number, ", ", report::AtOrigin(finding)),
             report::DescribeChange(finding), plot);
  }
  return Box("div", "cards", cards);
}

Html NewestPoints(const Site& site, const v1::Series& series) {
  HtmlTable html_table(
      {.columns = {
           {"commit"}, {"time (UTC)"}, {"value", report::Column::kRight}}});
  const int end = series.points_size();
  for (int i = end - 1; i >= std::max(0, end - kListedPoints); --i) {
    const v1::Point& point = series.points(i);
    const bool linked = site.served && !point.run_ids().empty();
    html_table.rows.push_back(
        {Link(linked ? report::RunLink(site.project, point.run_ids(0)) : "",
              Box("code", "", report::ShortRevision(point.commit()))),
         Box("span", "faint", report::FormatTime(point.time())),
         report::DescribeOutcome(point, series.unit())});
  }
  return html_table.Draw();
}

}  // namespace

Html SeriesPageBody(const Site& site, const v1::Series& series,
                    const Histories& histories) {
  constexpr size_t kMostMarks = 40;
  const Html heading = Heading(
      model::BenchmarkName(series),
      report::JoinFacts({series.metric(), series.environment(),
                         histories.list.branch(),
                         report::FormatCount(series.points_size(), "commit"),
                         report::DescribeDirection(series.direction())}));
  if (series.points().empty())
    return {heading, Box("p", "card", "This branch has never measured it.")};
  report::MarkedPoints marked =
      report::PlaceFindings(series, histories.findings);
  const size_t unmarked = marked.size() - std::min(marked.size(), kMostMarks);
  marked.erase(marked.begin(), std::next(marked.begin(), unmarked));
  return {heading,
          RangeChips(site, series, histories.commits),
          Box("div", "card", PlotHistory(series, marked, 300)),
          Remark(histories.caveat),
          Remark(histories.list.order_approximate()
                     ? "Commits whose parents are unknown are ordered by time."
                     : ""),
          Section("Changes",
                  {MarkTable(site, marked), OmittedRemark(unmarked, "change")}),
          Section("Before and after", NewestDistributions(series, marked)),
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
                   SeriesTable(site, list),
                   Remark(histories.list.next_page_token().empty()
                              ? ""
                              : "These are only the first. To narrow them, add "
                                "param=KEY=VALUE, metric=NAME or "
                                "environment=NAME to the address.")});
}

}  // namespace benchwatch::html
