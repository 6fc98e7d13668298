#include "core/report/backtest_view.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::report {
namespace {

std::string FormatSize(double size) {
  return absl::StrFormat("%g%%", 100 * size);
}

// Empty if nothing was counted.
std::string FormatRate(int count, int total) {
  if (total == 0) return "";
  return count == 0 ? "0%" : FormatShare(static_cast<double>(count) / total);
}

std::string RedRate(const v1::BacktestOutcomes& outcomes) {
  return FormatRate(outcomes.red_count(), outcomes.commit_count());
}

std::string SuspectRate(const v1::BacktestOutcomes& outcomes) {
  return FormatRate(outcomes.suspect_count(), outcomes.commit_count());
}

std::string CaughtRate(const v1::BacktestOutcomes& outcomes) {
  return outcomes.has_caught_rate() ? FormatShare(outcomes.caught_rate()) : "";
}

std::string CaughtOrSuspectRate(const v1::BacktestOutcomes& outcomes) {
  return outcomes.has_caught_rate()
             ? FormatShare(outcomes.caught_or_suspect_rate())
             : "";
}

Table::Row RuleRow(const v1::BacktestOutcomes& outcomes) {
  const bool fixed = outcomes.has_threshold();
  Table::Row row = {fixed ? Text("fixed " + FormatSize(outcomes.threshold()))
                          : Text("benchwatch", Tone::kStrong),
                    FormatInteger(outcomes.run_count()), RedRate(outcomes),
                    fixed ? "" : SuspectRate(outcomes), CaughtRate(outcomes)};
  for (const v1::PlantedSlowdowns& planted : outcomes.planted()) {
    row.emplace_back(FormatRate(planted.caught_count(), planted.count()));
  }
  return row;
}

Table::Row HistoryRow(Text name, const v1::BacktestFigures& figures) {
  const v1::BacktestOutcomes& one = figures.one_run();
  return {std::move(name),
          FormatInteger(one.commit_count()),
          RedRate(one),
          SuspectRate(one),
          CaughtRate(one),
          CaughtOrSuspectRate(one),
          RedRate(figures.three_runs()),
          CaughtRate(figures.three_runs()),
          RedRate(figures.same_commit())};
}

std::string DescribeRemedy(int remedy) {
  switch (remedy) {
    case v1::REMEDY_GATE_ON_CPU_TIME:
      return "gate on its CPU time";
    case v1::REMEDY_MORE_TRIALS:
      return "more trials";
    case v1::REMEDY_RECORD_CPU_TIME:
      return "CPU time";
    default:
      return "--count";
  }
}

Text DescribeAdvice(const v1::Sensitivity& benchmark) {
  if (!benchmark.measured()) return {"too few commits to tell", Tone::kFaint};
  if (!benchmark.too_noisy()) return {};
  std::vector<std::string> remedies;
  for (const int remedy : benchmark.remedies()) {
    remedies.push_back(DescribeRemedy(remedy));
  }
  Text advice("too noisy", Tone::kCaution);
  return remedies.empty() ? advice
                          : advice.Add(": " + absl::StrJoin(remedies, ", "));
}

// The fixed threshold that catches most with no more false alarms than the
// gate, with one run.
Text CompareWithThresholds(const v1::BacktestFigures& figures) {
  const v1::BacktestOutcomes* best = nullptr;
  const v1::BacktestOutcomes* highest = nullptr;
  for (const v1::BacktestOutcomes& fixed : figures.fixed_thresholds()) {
    if (fixed.run_count() > 1) continue;
    highest = &fixed;
    if (best == nullptr && fixed.red_count() <= figures.one_run().red_count()) {
      best = &fixed;
    }
  }
  if (best == nullptr) best = highest;
  if (best == nullptr) return {};
  return absl::StrCat("A fixed threshold of ", FormatSize(best->threshold()),
                      " would have made ", FormatInteger(best->red_count()),
                      " red, and caught ", CaughtRate(*best), " with one run.");
}

Text DescribeNoisyBenchmarks(const v1::Backtest& backtest) {
  int64_t count = 0;
  int64_t noisy = 0;
  for (const v1::HistoryBacktest& history : backtest.histories()) {
    count +=
        std::ranges::count_if(history.benchmarks(), &v1::Sensitivity::measured);
    noisy += std::ranges::count_if(history.benchmarks(),
                                   &v1::Sensitivity::too_noisy);
  }
  if (count == 0) return {};
  if (noisy == 0) return "No benchmark is too noisy to gate.";
  return {
      absl::StrCat(FormatInteger(noisy), " of ",
                   FormatCount(count, "benchmark"), noisy == 1 ? " is" : " are",
                   " too noisy to gate: even three runs often miss a 25% "
                   "slowdown."),
      Tone::kCaution};
}

}  // namespace

Text BacktestHeadline(const v1::Backtest& backtest) {
  const v1::BacktestOutcomes& one = backtest.pooled().one_run();
  return {absl::StrCat(FormatInteger(one.red_count()), " of ",
                       FormatCount(one.commit_count(), "unchanged commit"),
                       " would have been red (", RedRate(one), "), and ",
                       FormatInteger(one.suspect_count()), " suspect (",
                       SuspectRate(one), ")"),
          Tone::kStrong};
}

std::string BacktestScope(const v1::Backtest& backtest) {
  int64_t commits = 0;
  int64_t benchmarks = 0;
  for (const v1::HistoryBacktest& history : backtest.histories()) {
    commits += history.commits_size();
    benchmarks += history.benchmarks_size();
  }
  const int64_t changed = commits - backtest.pooled().one_run().commit_count();
  return JoinFacts(
      {backtest.histories_size() == 1
           ? backtest.histories(0).name()
           : FormatCount(backtest.histories_size(), "history", "histories"),
       FormatCount(benchmarks, "benchmark"),
       FormatCount(commits, "commit") + " replayed",
       changed == 0 ? "" : FormatInteger(changed) + " left out as changed"});
}

std::vector<Text> BacktestConclusions(const v1::Backtest& backtest) {
  // With fewer, one false alarm more or less changes the picture.
  constexpr int kEnoughCommits = 100;
  const v1::BacktestFigures& figures = backtest.pooled();
  const v1::BacktestOutcomes& one = figures.one_run();
  const v1::BacktestOutcomes& three = figures.three_runs();
  std::vector<Text> sentences = {
      absl::StrCat("One run caught ", CaughtRate(one),
                   " of planted slowdowns, and ", CaughtOrSuspectRate(one),
                   " were caught or suspect. Three runs caught ",
                   CaughtRate(three), ", with ",
                   FormatCount(three.red_count(), "red commit"), "."),
      CompareWithThresholds(figures), DescribeNoisyBenchmarks(backtest)};
  if (const auto& again = figures.same_commit(); again.commit_count() > 0) {
    sentences.emplace_back(absl::StrCat(
        "A second run of the very same commit was red in ",
        FormatInteger(again.red_count()), " of ",
        FormatCount(again.commit_count(), "case"), " (", RedRate(again), ")."));
  }
  if (one.red_elsewhere_count() > 0) {
    sentences.emplace_back(absl::StrCat(
        FormatCount(one.red_elsewhere_count(), "more commit"),
        " would have been red for a benchmark whose level did move, which is "
        "not counted as a false alarm."));
  }
  if (one.commit_count() < kEnoughCommits) {
    sentences.emplace_back("With so few commits, these rates are rough.",
                           Tone::kCaution);
  }
  std::erase_if(sentences, [](const Text& text) { return text.empty(); });
  return sentences;
}

Table RulesTable(const v1::BacktestFigures& figures) {
  Table table{.columns = {{"rule", Column::kName},
                          {"runs", Column::kRight},
                          {"red", Column::kRight},
                          {"suspect", Column::kRight},
                          {"caught", Column::kRight}}};
  for (const v1::PlantedSlowdowns& planted : figures.one_run().planted()) {
    table.columns.push_back(
        {"of +" + FormatSize(planted.size()), Column::kRight, true});
  }
  for (const auto* gate : {&figures.one_run(), &figures.three_runs()}) {
    table.Add(RuleRow(*gate));
    for (const v1::BacktestOutcomes& fixed : figures.fixed_thresholds()) {
      if (fixed.run_count() == gate->run_count()) table.Add(RuleRow(fixed));
    }
  }
  for (Table::Row& row : table.rows) row.resize(table.columns.size());
  return table;
}

Table HistoriesTable(const v1::Backtest& backtest) {
  Table table{.columns = {{"history", Column::kName},
                          {"commits", Column::kRight},
                          {"1 run: red", Column::kRight},
                          {"suspect", Column::kRight},
                          {"caught", Column::kRight},
                          {"or suspect", Column::kRight, true},
                          {"3 runs: red", Column::kRight},
                          {"caught", Column::kRight},
                          {"same commit red", Column::kRight, true}}};
  if (backtest.histories_size() < 2) return table;
  for (const v1::HistoryBacktest& history : backtest.histories()) {
    table.Add(HistoryRow(history.name(), history.figures()));
  }
  table.Add(HistoryRow({"pooled", Tone::kStrong}, backtest.pooled()));
  return table;
}

Table SensitivityTable(const v1::HistoryBacktest& history, size_t most) {
  Table table{.columns = {{"benchmark", Column::kName},
                          {"noise", Column::kRight},
                          {"1 run", Column::kRight},
                          {"3 runs", Column::kRight},
                          {"what would help", Column::kAside}}};
  Labeler label;
  for (const v1::Sensitivity& one : history.benchmarks()) {
    label.Include(one.series());
  }
  for (const v1::Sensitivity& one : history.benchmarks()) {
    if (table.rows.size() == most) break;
    const auto size = [&](bool caught, double value) -> Text {
      if (!one.measured()) return {};
      return caught ? Text(FormatSize(value)) : Text(">100%", Tone::kCaution);
    };
    table.Add({label(one.series()), FormatShare(one.noise()),
               size(one.has_one_run(), one.one_run()),
               size(one.has_three_runs(), one.three_runs()),
               DescribeAdvice(one)});
  }
  return table;
}

void RenderBacktest(const v1::Backtest& backtest, size_t most_benchmarks,
                    Page& page) {
  page.AddParagraph(BacktestHeadline(backtest));
  page.AddParagraph({BacktestScope(backtest), Tone::kFaint});
  page.AddGap();
  for (const Text& sentence : BacktestConclusions(backtest)) {
    page.AddParagraph(sentence);
  }
  page.AddGap();
  page.AddTable(RulesTable(backtest.pooled()));
  page.AddGap();
  if (backtest.histories_size() == 1) {
    const v1::HistoryBacktest& history = backtest.histories(0);
    const Table table = SensitivityTable(history, most_benchmarks);
    page.AddParagraph(kSensitivityCaption);
    page.AddTable(table);
    AddRestNotice(history.benchmarks_size() - table.rows.size(), page);
  } else {
    page.AddTable(HistoriesTable(backtest));
  }
  page.AddGap();
  for (const std::string& assumption : backtest.assumptions()) {
    page.AddParagraph({assumption, Tone::kFaint});
  }
}

}  // namespace benchwatch::report
