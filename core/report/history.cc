#include "core/report/history.h"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/model/series.h"
#include "core/report/chart.h"
#include "core/report/finding_rows.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::report {
namespace {

std::string MarkSymbol(size_t index) {
  constexpr absl::string_view kSymbols = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  return std::string(kSymbols.substr(index % kSymbols.size(), 1));
}

Table MakeMarkLegend(const MarkedPoints& marked) {
  Table table = MakeFindingTable({{}, {.layout = Column::kName}, {}});
  for (const auto& [point, finding] : marked) {
    AddFindingRow({{MarkSymbol(table.rows.size()), EffectTone(*finding)},
                   DescribeOrigin(*finding),
                   {DateOfOrigin(*finding), Tone::kFaint}},
                  {finding}, v1::STATE_UNSPECIFIED, table);
  }
  return table;
}

void AddPointTable(const v1::Series& series,
                   const std::vector<ChartMark>& marks, bool all, Page& page) {
  constexpr int kListedPoints = 10;
  const int first = all ? 0 : std::max(0, series.points_size() - kListedPoints);
  Table table{.columns = {{"commit", Column::kName},
                          {"time (UTC)", Column::kLeft, /*optional=*/true},
                          {"value", Column::kRight},
                          {"runs", Column::kRight},
                          {}}};
  const bool reruns = std::any_of(
      series.points().begin() + first, series.points().end(),
      [](const v1::Point& point) { return point.run_ids_size() > 1; });
  for (int i = first; i < series.points_size(); ++i) {
    const v1::Point& point = series.points(i);
    Text remark = point.has_value() ? DescribeStatus(point.status()) : Text();
    for (const ChartMark& mark : marks) {
      if (mark.point != i) continue;
      remark.Add(remark.empty() ? "← " : " ← ", mark.tone)
          .Add(mark.symbol, mark.tone);
    }
    table.Add({ShortRevision(point.commit()),
               {FormatTime(point.time()), Tone::kFaint},
               DescribeOutcome(point, series.unit()),
               reruns ? FormatInteger(point.run_ids_size()) : "",
               remark});
  }
  page.AddTable(table);
  if (first > 0) {
    page.AddParagraph({absl::StrCat("The newest ", kListedPoints, " of ",
                                    FormatCount(series.points_size(), "commit"),
                                    ". --all lists every one."),
                       Tone::kFaint});
  }
}

}  // namespace

int PointOfFinding(const v1::Series& series, const v1::Finding& finding) {
  const auto& points = series.points();
  auto point = std::ranges::find(points, finding.commit(), &v1::Point::commit);
  // A series has no point at the commit where it fell silent.
  if (point == points.end()) {
    point = std::ranges::find(points, finding.last_good_commit(),
                              &v1::Point::commit);
  } else if (finding.has_rerun_time()) {
    point = std::find_if(point, points.end(), [&](const v1::Point& night) {
      return night.time().seconds() >= finding.rerun_time().seconds();
    });
  }
  return static_cast<int>(point - points.begin());
}

MarkedPoints PlaceFindings(
    const v1::Series& series,
    const google::protobuf::RepeatedPtrField<v1::Finding>& findings) {
  const std::string key = model::SeriesKey(series);
  MarkedPoints marked;
  for (const v1::Finding& finding : findings) {
    if (finding.environment() != series.environment() ||
        model::SeriesKey(finding) != key) {
      continue;
    }
    const int point = PointOfFinding(series, finding);
    if (point < series.points_size()) marked.emplace(point, &finding);
  }
  return marked;
}

void RenderHistory(
    const v1::Series& series,
    const google::protobuf::RepeatedPtrField<v1::Finding>& findings, bool all,
    Page& page) {
  page.AddParagraph({model::BenchmarkName(series), Tone::kStrong});
  page.AddParagraph(
      {JoinFacts({series.metric(), series.environment(),
                  FormatCount(series.points_size(), "commit"),
                  DescribeDirection(series.direction()),
                  series.has_budget()
                      ? "budget " + FormatValue(series.budget(), series.unit())
                      : ""}),
       Tone::kFaint});
  const MarkedPoints marked = PlaceFindings(series, findings);
  std::vector<ChartMark> marks;
  for (const auto& [point, finding] : marked) {
    marks.push_back({point, MarkSymbol(marks.size()), EffectTone(*finding)});
  }
  page.AddGap();
  RenderChart(series, marks, page);
  page.AddGap();
  page.AddTable(MakeMarkLegend(marked));
  page.AddGap();
  AddPointTable(series, marks, all, page);
}

void RenderSeriesList(absl::Span<const v1::Series* const> list, bool all,
                      Page& page) {
  constexpr size_t kListedSeries = 40;
  Labeler label;
  for (const v1::Series* series : list) label.Include(*series);
  Table table{.columns = {{"series", Column::kName},
                          {"newest", Column::kRight},
                          {"trend", Column::kLeft, /*optional=*/true}}};
  for (const v1::Series* listed : list) {
    if (!all && table.rows.size() == kListedSeries) break;
    const v1::Series& series = *listed;
    table.Add({label(series),
               series.points().empty()
                   ? Text("no data", Tone::kFaint)
                   : DescribeOutcome(*series.points().rbegin(), series.unit()),
               {Sparkline(series, kTrendPoints), Tone::kAccent}});
  }
  page.AddTable(table);
  AddRestNotice(list.size() - table.rows.size(), page);
}

}  // namespace benchwatch::report
