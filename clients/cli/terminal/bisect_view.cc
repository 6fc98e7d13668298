#include "clients/cli/terminal/bisect_view.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>

#include "absl/strings/str_cat.h"
#include "clients/trials/bisection.h"
#include "core/model/series.h"
#include "core/report/attribution.h"
#include "core/report/comparison_view.h"
#include "core/report/numbers.h"
#include "core/report/verdicts.h"
#include "core/report/words.h"

namespace benchwatch::cli {
namespace {

const char* StepOutcomeWords(v1::BisectionStep::Outcome outcome) {
  switch (outcome) {
    case v1::BisectionStep::OUTCOME_GOOD:
      return "is good";
    case v1::BisectionStep::OUTCOME_BAD:
      return "is bad";
    case v1::BisectionStep::OUTCOME_INCONCLUSIVE:
      return "could not be decided within the budget";
    case v1::BisectionStep::OUTCOME_UNBUILDABLE:
      return "does not build";
    case v1::BisectionStep::OUTCOME_UNMEASURABLE:
      return "lacks the benchmark, or fails in another way";
    default:
      return "differs from benchmark to benchmark";
  }
}

const char* WhyNothingToBisect(const v1::Comparison& ends) {
  switch (ends.verdict()) {
    case v1::VERDICT_UNCHANGED:
      return std::ranges::count_if(ends.rows(),
                                   [](const v1::Row& row) {
                                     return row.verdict() !=
                                                v1::VERDICT_UNCHANGED &&
                                            !row.auxiliary();
                                   }) == 0
                 ? "the ends do not differ"
                 : "the ends do not differ where they could be judged";
    case v1::VERDICT_IMPROVEMENT:
    case v1::VERDICT_CHANGED:
      return "the ends differ, but the bad one is worse in nothing that gates";
    default:
      return "the ends could not be told apart";
  }
}

// "+12.3%", or the verdict where that says more.
std::string EffectOfRow(const v1::Row& row) {
  return row.verdict() == v1::VERDICT_REGRESSION && row.has_change()
             ? report::FormatChange(row.change())
             : report::VerdictWord(row.verdict());
}

report::Text CulpritHeadline(const v1::Culprit& culprit) {
  const v1::Commit& bad = *culprit.candidates().rbegin();
  const report::Tone tone =
      culprit.confirmed() && culprit.candidates_size() == 1
          ? report::Tone::kBad
          : report::Tone::kCaution;
  if (culprit.candidates_size() > 1) {
    return {
        absl::StrCat("? The culprit ", culprit.confirmed() ? "is" : "may be",
                     " one of ", culprit.candidates_size(), " commits:"),
        tone};
  }
  return report::Text(culprit.confirmed() ? "✗ Culprit:" : "? Unconfirmed:",
                      tone)
      .Add(" ")
      .Add(report::ShortRevision(bad.revision()), report::Tone::kStrong)
      .Add(" ")
      .Add(bad.subject());
}

report::Table TableOfCandidates(const v1::Culprit& culprit,
                                const v1::Bisection& bisection) {
  report::Table table{.columns = {{},
                                  {"", report::Column::kName},
                                  {"", report::Column::kAside}}};
  for (const v1::Commit& commit : culprit.candidates()) {
    const auto step = std::ranges::find(bisection.steps(), commit.revision(),
                                        &v1::BisectionStep::commit);
    const bool is_last = &commit == &*culprit.candidates().rbegin();
    const char* tried = step == bisection.steps().end()
                            ? "was not tried"
                            : StepOutcomeWords(step->outcome());
    table.Add({report::ShortRevision(commit.revision()),
               commit.subject(),
               {is_last ? "is bad" : tried, report::Tone::kFaint}});
  }
  return table;
}

report::Table TableOfEffects(const v1::Culprit& culprit,
                             const v1::Comparison& ends) {
  std::map<std::string, std::string> overall;
  for (const v1::Row& row : ends.rows()) {
    overall[model::SeriesKey(row)] = EffectOfRow(row);
  }
  report::Table table{
      .columns = {{"benchmark", report::Column::kFullName},
                  {"before", report::Column::kRight},
                  {"after", report::Column::kRight},
                  {"change", report::Column::kRight},
                  {"95% interval", report::Column::kRight, true},
                  {"whole range", report::Column::kRight}}};
  const report::Labeler label(culprit.comparison().rows());
  for (const v1::Row& row : culprit.comparison().rows()) {
    table.Add(
        {label(row),
         report::DescribeOutcome(row.base(), row.unit()),
         report::DescribeOutcome(row.head(), row.unit()),
         {EffectOfRow(row), report::VerdictTone(row.verdict())},
         {row.has_interval() ? report::FormatInterval(row.interval()) : "",
          report::Tone::kFaint},
         overall[model::SeriesKey(row)]});
  }
  return table;
}

void RenderCulprit(const v1::Culprit& culprit, const v1::Bisection& bisection,
                   report::Page& page) {
  page.AddGap();
  page.AddParagraph(CulpritHeadline(culprit));
  if (culprit.candidates_size() > 1) {
    page.AddTable(TableOfCandidates(culprit, bisection), /*indent=*/2);
  }
  page.AddGap();
  page.AddTable(TableOfEffects(culprit, bisection.ends()), /*indent=*/2);
  report::RenderAttributions(culprit.comparison(), page);
  page.AddGap();
  const v1::Commit& bad = *culprit.candidates().rbegin();
  const std::string name = report::ShortRevision(bad.revision());
  if (culprit.confirmed() && culprit.explained_share() < trials::kMostOfLoss) {
    page.AddParagraph(
        {absl::StrCat(culprit.partial() ? "It explains" : "It may explain",
                      " only ", std::lround(100 * culprit.explained_share()),
                      "% of the loss",
                      culprit.partial() ? "" : ", though noise could hide more",
                      ". For the rest, search the ranges up to ",
                      report::ShortRevision(culprit.last_good_commit()),
                      " and from ", name, "."),
         report::Tone::kCaution});
  }
  if (!culprit.confirmed()) {
    page.AddParagraph(absl::StrCat(
        "Measured anew against ",
        report::ShortRevision(culprit.last_good_commit()), ", ", name,
        " was not shown to be worse in all of these. The loss may be spread "
        "over many commits, or the budget too small."));
  } else if (culprit.candidates_size() == 1 && bad.parents_size() > 1) {
    page.AddParagraph("It is a merge. To search the commits that it brought:");
    page.AddLine(absl::StrCat("benchwatch bisect $(git merge-base ", name,
                              "^1 ", name, "^2)..", name, "^2 ..."),
                 /*indent=*/2);
  }
}

}  // namespace

std::string DescribeBisectionStep(const v1::BisectionStep& step,
                                  int candidates) {
  return absl::StrCat(
      report::ShortRevision(step.commit()), " ",
      StepOutcomeWords(step.outcome()),
      step.pair_count() > 0
          ? absl::StrCat(" (", report::FormatCount(step.pair_count(), "pair"),
                         ")")
          : "",
      "; ", report::FormatCount(candidates, "candidate"), " left");
}

void RenderBisection(const v1::Bisection& bisection, report::Page& page) {
  for (const v1::Culprit& culprit : bisection.culprits()) {
    RenderCulprit(culprit, bisection, page);
  }
  if (!bisection.culprits().empty()) return;
  page.AddParagraph({absl::StrCat("Nothing to bisect: ",
                                  WhyNothingToBisect(bisection.ends()), "."),
                     report::Tone::kStrong});
  page.AddGap();
  report::RenderComparison(bisection.ends(), /*all=*/false, page);
}

}  // namespace benchwatch::cli
