#include "core/report/comparison_notes.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/report/incident_sentences.h"
#include "core/report/numbers.h"
#include "core/report/verdicts.h"
#include "core/report/words.h"

namespace benchwatch::report {
namespace {

std::string JoinClauses(std::vector<std::string> clauses) {
  std::erase(clauses, "");
  return absl::StrJoin(clauses, "; ");
}

std::string CiteRule(const std::string& rule) {
  return rule.empty() ? "" : "rule: " + rule;
}

// "timed out: 2 of 5 trials here, 0 of 20 on the base, ...".
std::string DescribeFailureCount(const v1::FailureCount& count,
                                 const v1::Failures& all) {
  std::string words = absl::StrCat(
      count.kind(), ": ",
      all.head_trial_count() == 0
          ? "unknown"
          : absl::StrCat(count.head_count(), " of ",
                         FormatCount(all.head_trial_count(), "trial")),
      " here, ",
      all.base_trial_count() == 0
          ? "unknown"
          : absl::StrCat(count.base_count(), " of ", all.base_trial_count()),
      " on the base");
  if (all.other_trial_count() > 0) {
    absl::StrAppend(
        &words, ", ", count.other_count(), " of ", all.other_trial_count(),
        " in ",
        FormatCount(all.other_pull_request_count(), "other pull request"));
  }
  return words;
}

Text DescribeReruns(const v1::Comparison& comparison) {
  // Next to a regression or a failure, a rerun would decide nothing.
  if (comparison.verdict() != v1::VERDICT_SUSPECT) return {};
  std::vector<std::string> names;
  for (const v1::SuiteRow& row : comparison.suite_rows()) {
    if (row.verdict() != v1::VERDICT_SUSPECT) continue;
    names.push_back(row.suite().empty() ? "the whole suite"
                                        : "all of " + row.suite());
  }
  const Labeler label(comparison.rows());
  for (const v1::Row& row : comparison.rows()) {
    if (row.verdict() != v1::VERDICT_SUSPECT) continue;
    names.push_back(label(row).Render(/*color=*/false));
  }
  if (names.empty()) return {};
  return Text("Rerun to decide:", Tone::kCaution)
      .Add(" ")
      .Add(JoinWords(std::move(names)));
}

std::string DescribeRegain(const v1::Regain& regain, const v1::Row& row) {
  const double share = regain.share();
  return absl::StrCat(" wins back ",
                      share < 0.05    ? "none"
                      : share > 1.05  ? "more than all"
                      : share > 0.995 ? "all"
                                      : FormatShare(share),
                      " of ",
                      regain.incident_id() > 0
                          ? absl::StrCat("incident ", regain.incident_id())
                          : "the loss since " + ShortRevision(regain.since()),
                      ": ", FormatValue(regain.before(), row.unit()),
                      " before, ", FormatValue(regain.after(), row.unit()),
                      " on the branch, ", FormatValueOf(row.head(), row.unit()),
                      " here.");
}

// Most pull requests have nothing to do with an open incident, and hear of it
// only if they improve on it.
void AddRegainNotes(const v1::Comparison& comparison,
                    std::vector<Text>& notes) {
  constexpr int kMostRegains = 8;
  std::optional<Labeler> label;
  int count = 0;
  for (const v1::Row& row : comparison.rows()) {
    for (const v1::Regain& regain : row.regains()) {
      const bool news =
          regain.incident_id() == 0 || row.verdict() == v1::VERDICT_IMPROVEMENT;
      if (!news || row.auxiliary() || ++count > kMostRegains) continue;
      if (!label) label.emplace(comparison.rows());
      notes.push_back((*label)(row).Add(DescribeRegain(regain, row)));
    }
  }
  if (count > kMostRegains) {
    notes.emplace_back(absl::StrCat(
        "The JSON report says the same of ",
        FormatCount(count - kMostRegains, "more loss", "more losses"), "."));
  }
}

Text DescribePending(const v1::Comparison& comparison) {
  std::vector<std::string> pending(comparison.pending_environments().begin(),
                                   comparison.pending_environments().end());
  if (comparison.pending_shard_count() > 0) {
    pending.push_back(FormatCount(comparison.pending_shard_count(), "shard"));
  }
  if (pending.empty()) return {};
  return {absl::StrCat("Still to report: ", JoinWords(std::move(pending)), "."),
          Tone::kCaution};
}

}  // namespace

std::string ExplainRow(const v1::Row& row) {
  std::vector<std::string> clauses = {row.reason()};
  if (row.direction() == v1::DIRECTION_HIGHER_IS_BETTER && row.change() < 0 &&
      row.verdict() != v1::VERDICT_UNCHANGED) {
    clauses.emplace_back("higher is better, so a fall is a loss");
  }
  if (row.has_stand_in()) {
    clauses.push_back(
        "judged against " +
        DescribeStandIn(row.stand_in().commit(), row.stand_in().distance()));
  }
  if (row.method() == "budget") {
    clauses.push_back("the budget is " + FormatValue(row.budget(), row.unit()));
  }
  for (const v1::FailureCount& count : row.failures().counts()) {
    clauses.push_back(DescribeFailureCount(count, row.failures()));
  }
  clauses.push_back(CiteRule(row.rule()));
  return JoinClauses(std::move(clauses));
}

std::string ExplainRow(const v1::SuiteRow& row) {
  return JoinClauses({row.reason(), CiteRule(row.rule())});
}

std::vector<Text> ComparisonNotes(const v1::Comparison& comparison) {
  std::vector<Text> notes = {DescribeReruns(comparison)};
  AddRegainNotes(comparison, notes);
  for (const v1::Triage& decision : comparison.triage()) {
    notes.push_back(DescribeTriage(decision));
  }
  const auto excuses = [](const v1::Triage& decision) {
    return decision.disposition() == v1::DISPOSITION_ACCEPTED ||
           decision.disposition() == v1::DISPOSITION_NOISE;
  };
  if (std::ranges::any_of(comparison.triage(), excuses) &&
      !HasAcceptedRow(comparison)) {
    notes.emplace_back("No decision above covers a row of this report.");
  }
  notes.push_back(DescribePending(comparison));
  if (!comparison.unmeasured_base().empty() &&
      !comparison.base_commit().empty()) {
    notes.emplace_back(
        "The base has no results, so a change may come from the commits "
        "between the stand-in and the base.");
  }
  if (!comparison.differences().empty()) {
    notes.push_back(Text("Base and head differ in", Tone::kCaution)
                        .Add(" ")
                        .Add(DescribeDifferences(comparison.differences())));
  }
  notes.insert(notes.end(), comparison.notes().begin(),
               comparison.notes().end());
  std::erase_if(notes, [](const Text& note) { return note.empty(); });
  return notes;
}

}  // namespace benchwatch::report
