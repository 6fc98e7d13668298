#include "core/report/finding_rows.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/model/metrics.h"
#include "core/report/numbers.h"

namespace benchwatch::report {
namespace {

bool IsBetter(const v1::Finding& finding) {
  return finding.effect() == v1::EFFECT_IMPROVEMENT;
}

// A minus sign reads as good news, unless something says otherwise.
bool IsLossOfHigherIsBetter(const v1::Finding& finding) {
  return finding.effect() == v1::EFFECT_REGRESSION && finding.change() < 0 &&
         (finding.kind() == v1::KIND_STEP || finding.kind() == v1::KIND_DRIFT);
}

bool FellToZeroTime(const v1::Finding& finding) {
  return finding.kind() == v1::KIND_STEP && finding.unit() == "s" &&
         finding.before() > 0 && finding.has_after() && finding.after() == 0;
}

// "3 runs in 10", or "1 run in 20" for what is rarer than one in ten.
std::string DescribeOdds(double share) {
  if (share < 0.095) return absl::StrCat("1 run in ", std::lround(1 / share));
  return absl::StrCat(FormatCount(std::lround(share * 10), "run"), " in 10");
}

std::string ExplainSlowMode(const v1::Finding& finding) {
  const v1::Spread& spread = finding.spread();
  const bool gone = spread.slow_share_after() < spread.slow_share_before();
  const double share =
      std::max(spread.slow_share_before(), spread.slow_share_after());
  const std::string odds = DescribeOdds(share);
  const bool one = odds.starts_with("1 ");
  const std::string factor =
      std::abs(spread.slow_factor() - 2) < 0.05
          ? "twice"
          : absl::StrFormat("%.*f times", spread.slow_factor() < 1.5 ? 2 : 1,
                            spread.slow_factor());
  const bool is_time = finding.unit() == "s";
  const char* verb = is_time ? (gone  ? "took"
                                : one ? "now takes"
                                      : "now take")
                     : gone  ? (one ? "was" : "were")
                             : (one ? "is now" : "are now");
  std::string text = absl::StrCat(odds, " ", verb, " ", factor,
                                  is_time ? " as long" : " as bad");
  const double other =
      std::min(spread.slow_share_before(), spread.slow_share_after());
  if (other >= 0.02) {
    absl::StrAppend(&text, gone ? "; now " : "; before, ", DescribeOdds(other));
  } else if (gone) {
    absl::StrAppend(&text, ", and that has ended");
  }
  return text;
}

std::string ExplainSpread(const v1::Finding& finding) {
  const v1::Spread& spread = finding.spread();
  if (spread.slow_factor() > 0 &&
      std::max(spread.slow_share_before(), spread.slow_share_after()) > 0) {
    return ExplainSlowMode(finding);
  }
  return absl::StrCat(
      "the noise ",
      spread.noise_after() > spread.noise_before() ? "grew" : "fell", " from ±",
      FormatShare(spread.noise_before()), " to ±",
      FormatShare(spread.noise_after()));
}

std::string ExplainDrift(const v1::Drift& drift) {
  const double percent = drift.change_per_commit() * 100;
  const std::string rate = std::abs(percent) >= 10
                               ? FormatChange(drift.change_per_commit())
                               : absl::StrFormat("%+.2g%%", percent);
  return absl::StrCat("drifts by ", rate, " a commit",
                      drift.end_commit().empty() ? "" : ", up to ",
                      ShortRevision(drift.end_commit()));
}

std::string ExplainBudget(const v1::Finding& finding) {
  const v1::Budget& budget = finding.budget();
  std::string text =
      "the limit is " + FormatValue(budget.limit(), finding.unit());
  if (!budget.has_commits_left()) return text;
  absl::StrAppend(
      &text, "; the trend reaches it in ",
      FormatCount(std::llround(std::ceil(budget.commits_left())), "commit"));
  if (budget.has_reach_time())
    absl::StrAppend(&text, ", about ", FormatDate(budget.reach_time()));
  return text;
}

std::string DescribeSweep(const FindingList& sweep) {
  if (sweep.size() < 2) return "";
  const v1::Finding& last = *sweep.back();
  const bool ranged = last.has_change() && last.kind() != v1::KIND_SPREAD;
  return absl::StrCat("and ", FormatCount(sweep.size() - 1, "variant"),
                      ranged ? (sweep.size() == 2 ? ", " : ", from ") : "",
                      ranged ? FormatChange(last.change()) : "");
}

Text DescribeLevels(const v1::Finding& finding) {
  if (!finding.has_after() || !ShowsLevels(finding)) return {};
  return Text(finding.has_before() ? "→ " : "", Tone::kFaint)
      .Add(FormatValue(finding.after(), finding.unit()));
}

}  // namespace

Tone EffectTone(const v1::Finding& finding) {
  if (finding.effect() == v1::EFFECT_CHANGE) return Tone::kAccent;
  if (FellToZeroTime(finding)) return Tone::kCaution;
  if (IsBetter(finding)) return Tone::kGood;
  return finding.provisional() ? Tone::kCaution : Tone::kBad;
}

Text DescribeChange(const v1::Finding& finding) {
  const Tone tone = EffectTone(finding);
  const bool better = IsBetter(finding);
  switch (finding.kind()) {
    case v1::KIND_SPREAD:
      if (finding.effect() == v1::EFFECT_CHANGE) return {"spread", tone};
      return {better ? "steadier" : "noisier", tone};
    case v1::KIND_FAILURE:
      if (better) return {"runs again", tone};
      return {finding.status() == v1::STATUS_TIMED_OUT ? "times out" : "fails",
              tone};
    case v1::KIND_SILENCE:
      return {better ? "is back" : "silent", tone};
    case v1::KIND_BUDGET:
      return finding.budget().exceeded() ? Text("over budget", tone)
                                         : Text("near budget", Tone::kCaution);
    default:
      if (!finding.has_change()) return {"from 0", tone};
      return {FormatChange(finding.change()) +
                  (IsLossOfHigherIsBetter(finding) ? " (worse)" : ""),
              tone};
  }
}

std::string ExplainFinding(const v1::Finding& finding) {
  const std::string direction =
      IsLossOfHigherIsBetter(finding)
          ? DescribeDirection(v1::DIRECTION_HIGHER_IS_BETTER)
          : "";
  switch (finding.kind()) {
    case v1::KIND_DRIFT:
      return JoinFacts({ExplainDrift(finding.drift()), direction});
    case v1::KIND_SPREAD:
      return ExplainSpread(finding);
    case v1::KIND_BUDGET:
      return ExplainBudget(finding);
    case v1::KIND_SILENCE:
      return absl::StrCat(
          IsBetter(finding) ? "reports again" : "stopped reporting",
          finding.job().empty() ? "" : " from the job ", finding.job());
    default:
      return FellToZeroTime(finding)
                 ? "exactly zero; check that the benchmark runs"
                 : direction;
  }
}

std::string DescribeProgress(const v1::Finding& finding, v1::State state) {
  if (finding.provisional()) {
    return state == v1::STATE_PROVISIONAL ? "" : "provisional";
  }
  if (!finding.recovery().commit().empty()) {
    return state == v1::STATE_RECOVERED ? "" : "recovered";
  }
  if (finding.recovery().share() >= 0.05) {
    return FormatShare(finding.recovery().share()) + " recovered";
  }
  return "";
}

bool ShowsLevels(const v1::Finding& finding) {
  return finding.kind() != v1::KIND_SPREAD;
}

int CountBenchmarks(const FindingList& findings) {
  std::set<std::string> keys;
  for (const v1::Finding* finding : findings) {
    // A silent environment names no benchmark, and counts as one.
    keys.insert(finding->benchmark().empty() ? finding->environment()
                                             : model::BenchmarkKey(*finding));
  }
  return static_cast<int>(keys.size());
}

Text LabelFinding(const v1::Finding& finding, const Labeler& label) {
  if (!finding.benchmark().empty()) return label(finding);
  if (!finding.job().empty()) return "the job " + finding.job();
  return finding.environment().empty() ? "every benchmark"
                                       : "all of " + finding.environment();
}

absl::string_view SweepStem(absl::string_view name) {
  for (size_t i = 1; i + 1 < name.size(); ++i) {
    const bool brackets =
        name[i - 1] != ' ' && ((name[i] == '(' && name.back() == ')') ||
                               (name[i] == '[' && name.back() == ']'));
    if (brackets || (name[i] == '/' && absl::ascii_isdigit(name[i + 1]))) {
      return name.substr(0, i);
    }
  }
  return name;
}

std::vector<FindingList> FoldSweeps(const FindingList& findings) {
  using Key =
      std::tuple<absl::string_view, absl::string_view, absl::string_view,
                 absl::string_view, v1::Kind, v1::Effect, v1::Status, int>;
  std::map<Key, size_t> places;
  // A second change of one series is no variant of the first.
  std::map<std::string, int> repeats;
  std::vector<FindingList> sweeps;
  for (const v1::Finding* finding : findings) {
    const Key key(
        finding->suite(), SweepStem(finding->benchmark()), finding->metric(),
        finding->environment(), finding->kind(), finding->effect(),
        finding->status(),
        repeats[finding->environment() + "\n" + model::SeriesKey(*finding)]++);
    const size_t place = places.try_emplace(key, sweeps.size()).first->second;
    if (place == sweeps.size()) sweeps.emplace_back();
    sweeps[place].push_back(finding);
  }
  return sweeps;
}

Table MakeFindingTable(std::vector<Column> leading) {
  Table table{.columns = std::move(leading)};
  table.columns.insert(table.columns.end(), {{.layout = Column::kRight},
                                             {},
                                             {.layout = Column::kRight},
                                             {.optional = true},
                                             {.layout = Column::kAside}});
  return table;
}

void AddFindingRow(std::vector<Text> leading, const FindingList& sweep,
                   v1::State state, Table& table) {
  const v1::Finding& finding = *sweep.front();
  const bool has_interval =
      finding.has_interval() && finding.kind() != v1::KIND_SPREAD;
  leading.insert(
      leading.end(),
      {finding.has_before() && ShowsLevels(finding)
           ? FormatValue(finding.before(), finding.unit())
           : "",
       DescribeLevels(finding),
       DescribeChange(finding),
       {has_interval ? "(" + FormatInterval(finding.interval()) + ")" : "",
        Tone::kFaint},
       JoinFacts(
           {ExplainFinding(finding),
            finding.has_rerun_time() && state == v1::STATE_UNSPECIFIED
                ? "between two runs of " + ShortRevision(finding.commit())
                : "",
            DescribeSweep(sweep),
            finding.relapse_of().empty() ? "" : "relapse " + AtOrigin(finding),
            DescribeProgress(finding, state),
            finding.rule().empty() ? "" : "rule: " + finding.rule()})});
  table.Add(std::move(leading));
}

}  // namespace benchwatch::report
