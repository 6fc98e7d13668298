#include "core/html/pages/comparison_page.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "core/html/layout.h"
#include "core/html/pages/triage_forms.h"
#include "core/html/plots/distribution_plot.h"
#include "core/html/plots/flame_graph.h"
#include "core/html/plots/history_plot.h"
#include "core/html/plots/svg.h"
#include "core/html/plots/sweep_plot.h"
#include "core/html/references.h"
#include "core/model/metrics.h"
#include "core/report/comparison_notes.h"
#include "core/report/comparison_view.h"
#include "core/report/numbers.h"
#include "core/report/verdicts.h"
#include "core/report/words.h"

namespace benchwatch::html {
namespace {

using RowList = std::vector<const v1::Row*>;

// As a ratio's logarithm, so that halving and doubling reach equally far.
double LogRatio(double change) { return std::log(std::max(1 + change, 1e-3)); }

// The change and its interval against a line for none. `widest` fills a half.
Html PlotChange(const v1::Row& row, double widest) {
  if (!row.has_change() || !row.has_interval()) return {};
  const auto position = [widest](double change) {
    return Position{0.5 + LogRatio(change) / widest / 2, 0.5};
  };
  const std::string tone = ToneClass(report::VerdictTone(row.verdict()));
  return Drawing(
      110, 18, report::FormatInterval(row.interval()),
      {Segment({0.5, 0}, {0.5, 1}, "guide faint"),
       Segment(position(row.interval().low()), position(row.interval().high()),
               "level " + tone),
       Marker(position(row.change()), tone, "",
              EmptyTag("circle", {{"class", "solid"}, {"r", "3.5"}}))});
}

// The baseline's newest levels, and then the head's.
Html PlotRowTrend(const v1::Row& row) {
  v1::Series series = SeriesOf(row);
  for (const double level : row.trend()) series.add_points()->set_value(level);
  if (row.head().has_value())
    series.add_points()->set_value(row.head().value());
  return row.trend_size() < 2 ? Html() : PlotTrend(series, 80);
}

Html RowTable(const Site& site, const report::Table& table,
              const RowList& sources) {
  double widest = LogRatio(0.1);
  for (const v1::Row* row : sources) {
    if (row != nullptr)
      widest = std::max(widest, 1.25 * std::abs(LogRatio(row->change())));
  }
  HtmlTable html_table(table);
  const auto trend =
      std::ranges::find(html_table.columns, "trend", &report::Column::heading) -
      html_table.columns.begin();
  html_table.columns.insert(html_table.columns.begin() + trend + 1,
                            {.optional = true});
  for (size_t i = 0; i < html_table.rows.size(); ++i) {
    const v1::Row* row = sources[i];
    std::vector<Html>& cells = html_table.rows[i];
    cells.emplace(cells.begin() + trend + 1);
    if (row == nullptr) continue;
    cells[trend] = PlotRowTrend(*row);
    cells[trend + 1] = PlotChange(*row, widest);
    html_table.LinkName(i, site.AddressOf(SeriesOf(*row)));
  }
  return html_table.Draw();
}

Html Footnotes(const Site& site, const std::vector<std::string>& footnotes) {
  Html all;
  for (const std::string& footnote : footnotes)
    all += Remark(LinkMentions(site, footnote));
  return all;
}

Html FoldedRows(const Site& site, const report::ComparisonView& view) {
  if (view.folded.empty()) return {};
  return Tag(
      "details", {},
      {Tag("summary", {}, "The other rows: " + view.folded),
       RowTable(site, view.folded_rows, view.folded_sources),
       Footnotes(site, view.folded_footnotes),
       OmittedRemark(view.folded_sources.size() - view.folded_rows.rows.size(),
                     "row",
                     {Box("code", "", "benchwatch compare --all"),
                      " lists every one."})});
}

Distribution DescribeSide(const std::string& name, report::Tone tone,
                          const v1::Side& side) {
  Distribution distribution{
      .name = name,
      .color = ToneClass(tone),
      .values = {side.values().begin(), side.values().end()}};
  if (side.has_value()) distribution.level = side.value();
  if (side.failed_count() > 0) {
    distribution.remark = report::Text(
        absl::StrCat("✕ ", side.failed_count(), " of ",
                     std::max(side.trial_count(), side.failed_count()),
                     " failed or timed out"),
        report::Tone::kBad);
  } else if (side.values().empty()) {
    distribution.remark = report::Text("no values", report::Tone::kFaint);
  }
  return distribution;
}

Html RowCard(const Site& site, const v1::Row& row, const report::Text& name,
             const std::string& base_name) {
  const v1::Series series = SeriesOf(row);
  const report::Tone tone = report::VerdictTone(row.verdict());
  const bool still = row.verdict() == v1::VERDICT_UNCHANGED;
  return Card(Link(site.served ? site.AddressOf(series) : "", name),
              report::Text(row.accepted() ? "accepted"
                                          : report::VerdictWord(row.verdict()),
                           tone),
              {PlotDistributions(
                   {DescribeSide(row.has_stand_in() ? "stand-in" : base_name,
                                 report::Tone::kFaint, row.base()),
                    DescribeSide("head", still ? report::Tone::kAccent : tone,
                                 row.head())},
                   row.unit()),
               Remark(LinkMentions(site, report::ExplainRow(row)))},
              AnchorOf(series));
}

RowList RowsToDraw(RowList rows) {
  constexpr size_t kMostCards = 24;
  std::erase_if(rows, [](const v1::Row* row) {
    return row == nullptr ||
           row->base().values_size() + row->head().values_size() == 0 ||
           row->verdict() == v1::VERDICT_NEW ||
           row->verdict() == v1::VERDICT_MISSING;
  });
  rows.resize(std::min(rows.size(), kMostCards));
  return rows;
}

// Most benchmarks have too few rows, and copying their names would be in vain.
RowList RowsThatMaySweep(const RowList& rows) {
  std::vector<std::pair<absl::string_view, absl::string_view>> names;
  absl::flat_hash_map<decltype(names)::value_type, int> counts;
  for (const v1::Row* row : rows) {
    ++counts[names.emplace_back(
        row->suite(), SweptName(row->benchmark(), row->parameters()))];
  }
  RowList kept;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (counts[names[i]] >= kLeastSweptValues) kept.push_back(rows[i]);
  }
  return kept;
}

std::vector<SweepPoint> SweepPointsOfSides(const v1::Comparison& comparison) {
  std::vector<SweepPoint> points;
  const std::string base_name = report::NameOfBase(comparison);
  for (const v1::Row* main : RowsThatMaySweep(model::MainRows(comparison))) {
    const v1::Row& row = *main;
    for (const auto& [name, side] : {std::pair(base_name.c_str(), &row.base()),
                                     std::pair("head", &row.head())}) {
      if (side->status() != v1::STATUS_UNSPECIFIED)
        points.push_back(ToSweepPoint(SeriesOf(row), name, *side));
    }
  }
  return points;
}

Html ComparedCommits(const Site& site, const v1::Comparison& comparison) {
  const std::string& head = comparison.head_commit();
  if (!site.commits.contains(head)) return {};
  return Section("Commits", CommitList(site, comparison.base_commit(), head));
}

}  // namespace

std::string ComparisonPage(Site site, const v1::Comparison& comparison,
                           size_t most_rows, const ServedComparison& served) {
  constexpr size_t kMostSweeps = 8;
  if (comparison.baseline_commit_count() > 0)
    site.branch = comparison.base_branch();
  const report::ComparisonView view =
      report::ViewComparison(comparison, /*fold=*/true, most_rows);
  const report::Labeler label(comparison.rows());
  Html cards;
  for (const v1::Row* row : RowsToDraw(view.sources)) {
    site.anchors.insert(AnchorOf(SeriesOf(*row)));
    cards += RowCard(site, *row, label(*row), report::NameOfBase(comparison));
  }
  const std::string title =
      comparison.pull_request() > 0
          ? absl::StrCat("Pull request ", comparison.pull_request())
          : "Comparison";
  return Document(
      site, title,
      {Heading(title, JoinHtmlFacts({LinkMentions(site, view.context),
                                     PullRequestOnForge(
                                         site, comparison.pull_request())})),
       Banner(view.headline, LinkedParagraphs(site, view.notes)),
       RowTable(site, view.rows, view.sources), Footnotes(site, view.footnotes),
       Remark("~ is no change beyond noise, ? is a change that is not "
              "established, and “detects” is the smallest change that would "
              "have been called a regression."),
       FoldedRows(site, view),
       ComparisonTriageCard(site, comparison, served.whole),
       AttributionSection(comparison),
       SweepSection(SweepPointsOfSides(comparison), kMostSweeps, site),
       Section("Before and after", Box("div", "cards", cards)),
       ComparedCommits(site, comparison),
       RunsSection(site, "Runs of the head", served.runs)});
}

}  // namespace benchwatch::html
