#include "core/report/comparison_view.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "core/model/metrics.h"
#include "core/model/natural_order.h"
#include "core/report/attribution.h"
#include "core/report/chart.h"
#include "core/report/comparison_notes.h"
#include "core/report/finding_rows.h"
#include "core/report/headline.h"
#include "core/report/numbers.h"
#include "core/report/verdicts.h"
#include "core/report/words.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::report {
namespace {

// A report with no more main rows than this lists them all.
constexpr int kShortReportRows = 20;

// How many rows of a verdict a long report lists.
int RowQuota(v1::Verdict verdict) {
  switch (verdict) {
    case v1::VERDICT_FAILED:
    case v1::VERDICT_REGRESSION:
      return 25;
    case v1::VERDICT_SUSPECT:
    case v1::VERDICT_IMPROVEMENT:
    case v1::VERDICT_CHANGED:
    case v1::VERDICT_INCONCLUSIVE:
      return 10;
    case v1::VERDICT_UNCHANGED:
      return 0;
    default:
      return 5;
  }
}

bool ShowsAMove(v1::Verdict verdict) {
  return verdict == v1::VERDICT_REGRESSION || verdict == v1::VERDICT_CHANGED ||
         verdict == v1::VERDICT_IMPROVEMENT;
}

// Noise gets no number, and a change that is not established a question mark.
template <typename Judged>
Text ChangeCell(const Judged& row) {
  const v1::Verdict verdict = row.verdict();
  if (MovedWithinThreshold(row))
    return {FormatChange(row.change()), Tone::kFaint};
  if (verdict == v1::VERDICT_UNCHANGED) return {"~", Tone::kFaint};
  if (!row.has_change() || verdict == v1::VERDICT_FAILED) return {};
  // What is over a limit need not have moved.
  if constexpr (requires { row.method(); }) {
    if (IsByLimit(row) && row.interval().low() <= 0 &&
        row.interval().high() >= 0) {
      return {row.has_interval() ? "~" : FormatChange(row.change()) + "?",
              Tone::kFaint};
    }
  }
  const std::string change = FormatChange(row.change());
  if (ShowsAMove(verdict)) return {change, VerdictTone(verdict)};
  return {change + "?",
          verdict == v1::VERDICT_SUSPECT ? Tone::kCaution : Tone::kFaint};
}

template <typename Judged>
std::string IntervalCell(const Judged& row) {
  if (!row.has_interval()) return "";
  const v1::Interval& interval = row.interval();
  if (interval.low() != interval.high()) return FormatInterval(interval);
  // Peaks that were equal this time are still no exact measure.
  if constexpr (requires { row.metric(); }) {
    if (model::ResourceOf(row) == model::Resource::kPeakMemory)
      return FormatInterval(interval);
  }
  return "exact";
}

Text SideCell(const v1::Side& side, const std::string& unit) {
  if (side.failed_count() > 0 && side.failed_count() < side.trial_count()) {
    return {absl::StrCat(side.failed_count(), " of ", side.trial_count(),
                         " failed"),
            Tone::kBad};
  }
  return DescribeOutcome(side, unit);
}

// The baseline's newest commits, and then the head.
Text TrendCell(const v1::Row& row) {
  constexpr int kBars = 10;
  if (row.trend_size() < 2 || !row.head().has_value()) return {};
  v1::Series series;
  for (const double level : row.trend()) series.add_points()->set_value(level);
  series.add_points()->set_value(row.head().value());
  return {Sparkline(series, kBars), Tone::kFaint};
}

class ComparisonTable {
 public:
  // Numbers its footnotes from `first_footnote`.
  ComparisonTable(Table& table, std::vector<std::string>& footnotes,
                  size_t first_footnote, const std::string& base_name)
      : table_(table), footnotes_(footnotes), first_footnote_(first_footnote) {
    table_.columns = {{"verdict"},
                      {"benchmark", Column::kFullName},
                      {base_name, Column::kRight},
                      {"head", Column::kRight},
                      {"change", Column::kRight},
                      {"95% interval", Column::kRight, /*optional=*/true},
                      {"detects", Column::kRight, /*optional=*/true},
                      {"trend", Column::kLeft, /*optional=*/true},
                      {}};
  }

  template <typename Judged>
  void Add(const Judged& row, Text label, Text base = {}, Text head = {},
           Text trend = {}) {
    table_.Add(
        {{row.accepted() ? "accepted" : VerdictWord(row.verdict()),
          VerdictTone(row.verdict())},
         std::move(label),
         std::move(base),
         std::move(head),
         ChangeCell(row),
         {IntervalCell(row), Tone::kFaint},
         {row.has_detectable_change() ? FormatShare(row.detectable_change())
                                      : "",
          Tone::kFaint},
         std::move(trend),
         {Footnote(ExplainRow(row)), Tone::kFaint}});
  }

 private:
  std::string Footnote(const std::string& reason) {
    if (reason.empty()) return "";
    const auto [mark, added] = marks_.try_emplace(
        reason, absl::StrCat("[", first_footnote_ + marks_.size(), "]"));
    if (added) footnotes_.push_back(absl::StrCat(mark->second, " ", reason));
    return mark->second;
  }

  Table& table_;
  std::vector<std::string>& footnotes_;
  size_t first_footnote_;
  absl::flat_hash_map<std::string, std::string> marks_;
};

std::string SuiteLabel(
    const absl::flat_hash_set<absl::string_view>& environments,
    const v1::SuiteRow& row) {
  const bool other_environments =
      environments.size() > environments.count(row.environment());
  return absl::StrCat("median of all ", FormatInteger(row.series_count()),
                      row.suite().empty() ? "" : " in ", row.suite(),
                      other_environments ? " on " : "",
                      other_environments ? row.environment() : "");
}

// A row or a suite row.
struct ReportEntry {
  v1::Verdict verdict;
  const v1::Row* row = nullptr;
  const v1::SuiteRow* suite = nullptr;
  // As in model::MainRows.
  bool main = false;
  bool folded = false;
};

// Unchanged rows show no change, so an order by its size would look random.
// Those of one sweep trade their places, so that sizes rise.
void OrderUnchangedSweeps(std::vector<ReportEntry>& entries) {
  // No one reads a longer list in order.
  constexpr size_t kMostEntries = 5000;
  if (entries.size() > kMostEntries) return;
  using View = absl::string_view;
  absl::flat_hash_map<std::tuple<View, View, View, View>, std::vector<size_t>>
      sweeps;
  for (size_t i = 0; i < entries.size(); ++i) {
    const v1::Row* row = entries[i].row;
    if (row == nullptr || row->verdict() != v1::VERDICT_UNCHANGED ||
        MovedWithinThreshold(*row)) {
      continue;
    }
    sweeps[{row->suite(), SweepStem(row->benchmark()), row->metric(),
            row->environment()}]
        .push_back(i);
  }
  using Named = std::pair<std::string, ReportEntry>;
  for (const auto& [key, places] : sweeps) {
    std::vector<Named> members;
    for (const size_t i : places)
      members.emplace_back(model::BenchmarkName(*entries[i].row), entries[i]);
    std::ranges::stable_sort(members, model::NaturallyBefore, &Named::first);
    for (size_t i = 0; i < places.size(); ++i)
      entries[places[i]] = members[i].second;
  }
}

// Worst first, and a whole suite before its benchmarks.
std::vector<ReportEntry> OrderEntries(const v1::Comparison& comparison) {
  std::vector<ReportEntry> entries;
  for (const v1::SuiteRow& suite : comparison.suite_rows()) {
    entries.push_back({.verdict = suite.verdict(), .suite = &suite});
  }
  const std::vector<const v1::Row*> main_rows = model::MainRows(comparison);
  auto next_main = main_rows.begin();
  for (const v1::Row& row : comparison.rows()) {
    const bool main = next_main != main_rows.end() && *next_main == &row;
    if (main) ++next_main;
    entries.push_back({.verdict = row.verdict(), .row = &row, .main = main});
  }
  std::ranges::stable_sort(entries, {}, [](const ReportEntry& entry) {
    return std::pair(entry.verdict == v1::VERDICT_UNCHANGED, entry.verdict);
  });
  OrderUnchangedSweeps(entries);
  return entries;
}

// Whether a row that passes is still one that the reader should see.
bool DeservesARemark(const ReportEntry& entry) {
  const v1::Row& row = *entry.row;
  if (row.auxiliary()) {
    return row.verdict() == v1::VERDICT_CHANGED &&
           row.direction() != v1::DIRECTION_UNSPECIFIED;
  }
  return MovedWithinThreshold(row) ||
         (entry.main && row.verdict() == v1::VERDICT_UNCHANGED &&
          !row.renamed_from().empty());
}

// Marks the entries to fold, and returns them in words.
std::string FoldEntries(std::vector<ReportEntry>& entries) {
  constexpr int kMostSuites = 5;
  constexpr int kMostRemarked = 5;
  const bool is_long =
      std::ranges::count(entries, true, &ReportEntry::main) > kShortReportRows;
  int remarked = 0;
  Tally shown;
  Tally folded;
  int suites = 0;
  int folded_suites = 0;
  int auxiliary = 0;
  for (ReportEntry& entry : entries) {
    if (entry.suite != nullptr) {
      entry.folded = ++suites > kMostSuites && !ShowsAMove(entry.verdict) &&
                     entry.verdict != v1::VERDICT_SUSPECT;
      folded_suites += entry.folded ? 1 : 0;
    } else if (DeservesARemark(entry) && ++remarked <= kMostRemarked) {
      continue;
    } else if (!entry.main) {
      const bool is_news =
          ShowsAMove(entry.verdict) || entry.verdict == v1::VERDICT_SUSPECT;
      entry.folded = !is_news || (is_long && entry.row->auxiliary()) ||
                     shown[entry.verdict]++ >= RowQuota(entry.verdict);
      auxiliary += entry.folded ? 1 : 0;
    } else if (is_long && shown[entry.verdict]++ >= RowQuota(entry.verdict)) {
      entry.folded = true;
      ++folded[entry.verdict];
    }
  }
  std::vector<std::string> parts = {DescribeTally(folded)};
  if (auxiliary > 0)
    parts.push_back(FormatCount(auxiliary, "auxiliary metric"));
  if (folded_suites > 0) parts.push_back(FormatCount(folded_suites, "suite"));
  std::erase(parts, "");
  return absl::StrJoin(parts, "; ");
}

void FillTables(const v1::Comparison& comparison,
                const std::vector<ReportEntry>& entries,
                size_t most_folded_rows, ComparisonView& view) {
  Labeler label;
  absl::flat_hash_set<absl::string_view> environments;
  for (const v1::Row& row : comparison.rows()) {
    label.Include(row);
    environments.insert(row.environment());
  }
  for (const bool folded : {false, true}) {
    ComparisonTable table(folded ? view.folded_rows : view.rows,
                          folded ? view.folded_footnotes : view.footnotes,
                          view.footnotes.size() + 1, NameOfBase(comparison));
    for (const ReportEntry& entry : entries) {
      if (entry.folded != folded) continue;
      (folded ? view.folded_sources : view.sources).push_back(entry.row);
      if (folded && view.folded_sources.size() > most_folded_rows) continue;
      if (entry.suite != nullptr) {
        table.Add(*entry.suite,
                  {SuiteLabel(environments, *entry.suite), Tone::kStrong});
        continue;
      }
      const v1::Row& row = *entry.row;
      table.Add(row, label(row), SideCell(row.base(), row.unit()),
                SideCell(row.head(), row.unit()), TrendCell(row));
    }
  }
}

std::string DescribeSides(const v1::Comparison& comparison) {
  std::vector<std::string> facts;
  if (comparison.pull_request() > 0) {
    facts.push_back(
        absl::StrCat("pull request ", comparison.pull_request(),
                     comparison.base_branch().empty() ? "" : " into ",
                     comparison.base_branch()));
  }
  const auto side = [](absl::string_view name, const std::string& commit) {
    return absl::StrCat(name, commit.empty() ? "" : " ", ShortRevision(commit));
  };
  if (!comparison.head_commit().empty() || comparison.head_run_count() > 1) {
    facts.push_back(
        absl::StrCat(side("head", comparison.head_commit()), ", ",
                     FormatCount(comparison.head_run_count(), "run")));
  }
  std::string base = side("base", comparison.base_commit());
  if (!comparison.unmeasured_base().empty()) {
    facts.push_back(side("base", comparison.unmeasured_base()) +
                    " has no results");
    base =
        DescribeStandIn(comparison.base_commit(), comparison.base_distance());
  }
  if (const int commits = comparison.baseline_commit_count(); commits > 1) {
    facts.push_back(absl::StrCat(base, ", ", FormatCount(commits, "commit"),
                                 " of history"));
  } else if (!comparison.base_commit().empty()) {
    facts.push_back(base);
  }
  return JoinFacts(std::move(facts));
}

// What "unchanged" is worth where its rows are not shown.
Text DescribeSensitivity(const std::vector<ReportEntry>& entries) {
  std::vector<double> detectable;
  for (const ReportEntry& entry : entries) {
    if (entry.folded && entry.verdict == v1::VERDICT_UNCHANGED && entry.main &&
        entry.row->has_detectable_change()) {
      detectable.push_back(entry.row->detectable_change());
    }
  }
  if (detectable.empty()) return {};
  return absl::StrCat("In half of the unchanged benchmarks, a regression of ",
                      FormatShare(stats::Median(detectable)),
                      " would have been detected.");
}

}  // namespace

ComparisonView ViewComparison(const v1::Comparison& comparison, bool fold,
                              size_t most_folded_rows) {
  ComparisonView view{.headline = Headline(comparison),
                      .context = DescribeSides(comparison)};
  std::vector<ReportEntry> entries = OrderEntries(comparison);
  if (fold) view.folded = FoldEntries(entries);
  FillTables(comparison, entries, most_folded_rows, view);
  view.notes = ComparisonNotes(comparison);
  if (Text note = DescribeSensitivity(entries); !note.empty()) {
    view.notes.push_back(std::move(note));
  }
  return view;
}

void RenderComparison(const v1::Comparison& comparison, bool all, Page& page) {
  const ComparisonView view =
      ViewComparison(comparison, /*fold=*/!all, /*most_folded_rows=*/0);
  page.AddParagraph(view.headline);
  page.AddParagraph({view.context, Tone::kFaint}, 2);
  page.AddGap();
  page.AddTable(view.rows);
  if (!view.folded.empty()) {
    page.AddParagraph(
        {absl::StrCat("Not shown: ", view.folded, ". --all lists every row."),
         Tone::kFaint});
  }
  page.AddGap();
  for (const std::string& footnote : view.footnotes)
    page.AddParagraph(footnote);
  RenderAttributions(comparison, page);
  page.AddGap();
  for (const Text& note : view.notes) page.AddParagraph(note);
}

}  // namespace benchwatch::report
