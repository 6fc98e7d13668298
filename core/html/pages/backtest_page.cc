#include "core/html/pages/backtest_page.h"

#include <cmath>
#include <initializer_list>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/html/layout.h"
#include "core/html/plots/svg.h"
#include "core/report/backtest_view.h"
#include "core/report/numbers.h"

namespace benchwatch::html {
namespace {

std::string WholePercent(double share) {
  return absl::StrFormat("%g%%", 100 * share);
}

// False alarms are on a square-root scale, as the low rates matter most.
Position PositionOfRule(const v1::BacktestOutcomes& outcomes) {
  return {std::sqrt(outcomes.false_alarm_rate()), outcomes.caught_rate()};
}

// What the gate and each fixed threshold catch, against their false alarms.
Html PlotTradeOff(const v1::BacktestFigures& figures,
                  const v1::BacktestOutcomes& gate) {
  constexpr int kHeight = 200;
  Html shapes;
  for (const double caught : {0.25, 0.5, 0.75, 1.0}) {
    shapes += {Segment({0, caught}, {1, caught}, "grid"),
               Marker({0, caught}, "faint", "",
                      Label(WholePercent(caught), "end", -8, 4))};
  }
  std::vector<Tick> ticks;
  for (const double red : {0.0, 0.02, 0.1, 0.25, 0.5, 1.0}) {
    ticks.push_back({std::sqrt(red), WholePercent(red)});
  }
  shapes += BottomAxis(ticks);
  std::vector<Position> line;
  for (const v1::BacktestOutcomes& fixed : figures.fixed_thresholds()) {
    if (fixed.run_count() != gate.run_count()) continue;
    line.push_back(PositionOfRule(fixed));
    const bool at_edge = line.back().x > 0.9;
    shapes += Marker(line.back(), "c1", "",
                     Label(WholePercent(fixed.threshold()),
                           at_edge ? "end" : "start", at_edge ? 4 : 6, 15));
  }
  shapes += {Polyline(line, "c1"), Dots(line, "c1"),
             Dots({PositionOfRule(gate)}, "bold accent"),
             Marker(PositionOfRule(gate), "accent", "",
                    Label("benchwatch", "start", 2, -9, "halo"))};
  return Tag("figure", {},
             {Plot(kHeight, "Slowdowns caught against false alarms", shapes),
              Box("figcaption", "faint",
                  "Slowdowns caught (up) against unchanged commits that are "
                  "red (right). The line joins the fixed thresholds.")});
}

Html TradeOffCard(const v1::BacktestFigures& figures,
                  const v1::BacktestOutcomes& gate) {
  return Card(gate.run_count() == 1 ? "One run" : "Three runs",
              report::FormatShare(gate.caught_rate()) + " caught",
              PlotTradeOff(figures, gate));
}

// A mark for each commit that was red, suspect or left out, oldest first.
Html DrawCommits(const v1::HistoryBacktest& history, const std::string& title,
                 v1::Verdict (v1::ReplayedCommit::*verdict_of)() const) {
  constexpr int kHeight = 26;
  const double count = history.commits_size();
  Html marks = Segment({0, 0}, {1, 0}, "axis");
  for (int i = 0; i < history.commits_size(); ++i) {
    const v1::ReplayedCommit& commit = history.commits(i);
    const auto mark = [&](double height, const char* classes,
                          const char* meaning) {
      marks += Rectangle(
          {i / count, height}, {(i + 1) / count, 0}, classes,
          absl::StrCat(report::ShortRevision(commit.commit()), ": ", meaning));
    };
    const v1::Verdict verdict = (commit.*verdict_of)();
    if (!commit.unchanged()) mark(1, "wash faint", "left out as changed");
    if (verdict == v1::VERDICT_REGRESSION) mark(1, "solid bad", "red");
    if (verdict == v1::VERDICT_SUSPECT) mark(0.4, "solid caution", "suspect");
  }
  return {Box("p", "", title),
          Drawing(0, kHeight, title + ": the verdict on each commit", marks)};
}

Html HistorySection(const v1::HistoryBacktest& history, size_t most) {
  const report::Table table = report::SensitivityTable(history, most);
  const Html commits = {
      Box("div", "strips",
          {DrawCommits(history, "One run", &v1::ReplayedCommit::one_run),
           DrawCommits(history, "Three runs",
                       &v1::ReplayedCommit::three_runs)}),
      Remark("Oldest first. Tall marks are red, short ones suspect, and grey "
             "ones left out as changed.")};
  return Section(
      history.name(),
      {Card("False alarms",
            report::FormatCount(history.commits_size(), "commit"), commits),
       Box("p", "", report::kSensitivityCaption), HtmlTable(table).Draw(),
       OmittedRemark(history.benchmarks_size() - table.rows.size(),
                     "benchmark")});
}

}  // namespace

std::string BacktestPage(const Site& site, const v1::Backtest& backtest,
                         size_t most) {
  const v1::BacktestFigures& figures = backtest.pooled();
  Html content = {Heading("Backtest", report::BacktestScope(backtest)),
                  Banner(report::BacktestHeadline(backtest),
                         Paragraphs(report::BacktestConclusions(backtest))),
                  Box("div", "cards",
                      {TradeOffCard(figures, figures.one_run()),
                       TradeOffCard(figures, figures.three_runs())}),
                  HtmlTable(report::RulesTable(figures)).Draw(),
                  HtmlTable(report::HistoriesTable(backtest)).Draw()};
  for (const v1::HistoryBacktest& history : backtest.histories()) {
    content += HistorySection(history, most);
  }
  content += Section("Assumptions", Paragraphs({backtest.assumptions().begin(),
                                                backtest.assumptions().end()}));
  return Document(site, "Backtest", content);
}

}  // namespace benchwatch::html
