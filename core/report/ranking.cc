#include "core/report/ranking.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::report {
namespace {

std::string FormatBound(double value, bool at_least, const std::string& unit) {
  return absl::StrCat(at_least ? "≥ " : "", FormatValue(value, unit));
}

// "+2m 10s".
std::string FormatGrowth(double growth, const std::string& unit) {
  return absl::StrCat(growth > 0   ? "+"
                      : growth < 0 ? "-"
                                   : "",
                      FormatValue(std::abs(growth), unit));
}

std::string RelativeGrowth(const v1::RankedItem& item) {
  if (!item.has_growth()) return "";
  if (!item.has_earlier_value()) return "new";
  if (item.series_count() == 0) return "gone";
  if (item.earlier_value() <= 0) return "";
  return FormatChange(item.growth() / item.earlier_value());
}

Text ItemRemarks(const v1::RankedItem& item) {
  const std::string failures =
      item.series_count() > 1
          ? DescribeFailures(item.failed_count(), item.timed_out_count())
      : item.timed_out_count() > 0 ? "timed out"
      : item.failed_count() > 0    ? "failed"
                                   : "";
  Text remarks(item.move_out() ? "move out" : "", Tone::kCaution);
  if (item.move_out() && !failures.empty()) remarks.Add(", ");
  return remarks.Add(failures, Tone::kBad);
}

Table::Row RankedRow(const v1::Ranking& ranking, const v1::RankedItem& item,
                     bool grouped) {
  const std::string& unit = ranking.unit();
  const bool present = item.has_value();
  return {
      item.name(),
      grouped && item.series_count() > 0 ? FormatInteger(item.series_count())
                                         : "",
      present ? FormatBound(item.value(), item.at_least(), unit) : "",
      present && item.has_share() ? FormatShare(item.share()) : "",
      {present && item.has_cumulative() ? FormatValue(item.cumulative(), unit)
                                        : "",
       Tone::kFaint},
      item.has_growth() ? FormatGrowth(item.growth(), unit) : "",
      RelativeGrowth(item),
      ItemRemarks(item)};
}

// The sum of several lines.
v1::RankedItem SumOfItems(const std::vector<const v1::RankedItem*>& items) {
  v1::RankedItem sum;
  for (const v1::RankedItem* item : items) {
    sum.set_series_count(sum.series_count() + item->series_count());
    sum.set_value(sum.value() + item->value());
    sum.set_failed_count(sum.failed_count() + item->failed_count());
    sum.set_timed_out_count(sum.timed_out_count() + item->timed_out_count());
  }
  return sum;
}

Text RankingHeadline(const v1::Ranking& ranking, const v1::RankedItem& all) {
  Text headline;
  if (ranking.has_total()) {
    headline.Add(
        absl::StrCat(ranking.at_least() ? "At least " : "",
                     FormatValue(ranking.total(), ranking.unit()), " in "),
        Tone::kStrong);
  }
  headline.Add(FormatCount(all.series_count(), "item"), Tone::kStrong);
  if (ranking.has_earlier_origin()) {
    const std::string& commit = ranking.earlier_origin().commit();
    headline.Add(absl::StrCat(
        ", ",
        ranking.has_total()
            ? FormatGrowth(ranking.total() - ranking.earlier_total(),
                           ranking.unit())
            : "with their growth",
        " since ",
        commit.empty() ? "the earlier results" : ShortRevision(commit)));
  }
  const std::string failures =
      DescribeFailures(all.failed_count(), all.timed_out_count());
  if (!failures.empty()) headline.Add(", ").Add(failures, Tone::kBad);
  return headline;
}

Text DescribePlan(const v1::BudgetPlan& plan, bool at_least, bool grouped) {
  const std::string budget = FormatValue(plan.budget(), "s");
  const std::string about = at_least          ? "at least "
                            : plan.estimate() ? "about "
                                              : "";
  const std::string before = about + FormatValue(plan.before(), "s");
  Text text(plan.estimate()
                ? absl::StrCat("Estimate for ", plan.jobs(), " jobs. ")
                : "");
  if (!plan.fits()) {
    return text.Add(
        absl::StrCat("No move fits the budget of ", budget,
                     ": more than that is spent outside the items."),
        Tone::kBad);
  }
  if (plan.move_count() == 0) {
    return text.Add(absl::StrCat("It takes ", before,
                                 at_least ? ", so it may fit" : ", which fits",
                                 " the budget of ", budget, "."),
                    at_least ? Tone::kCaution : Tone::kGood);
  }
  return text
      .Add(absl::StrCat(
               "Move out ",
               FormatCount(plan.move_count(), grouped ? "group" : "item"),
               " to fit the budget of ", budget, "."),
           Tone::kCaution)
      .Add(absl::StrCat(" That leaves ", plan.estimate() ? "about " : "",
                        FormatValue(plan.after(), "s"), " of ", before, "."));
}

Text DescribeWholes(const v1::Ranking& ranking) {
  std::vector<std::string> wholes;
  for (const v1::RankedItem& whole : ranking.wholes()) {
    const std::string remarks = ItemRemarks(whole).Render(/*color=*/false);
    wholes.push_back(absl::StrCat(
        whole.name(), " (", FormatBound(whole.value(), whole.at_least(), "s"),
        remarks.empty() ? "" : ", ", remarks, ")"));
  }
  if (wholes.empty()) return {};
  Text text(absl::StrCat("The items are part of ", JoinWords(wholes, 3), "."));
  if (ranking.unitemized() > 0) {
    text.Add(absl::StrCat(" ", FormatValue(ranking.unitemized(), "s"), " (",
                          FormatShare(ranking.unitemized() / ranking.total()),
                          ") is in no item."));
  }
  return text;
}

Text DescribeUnlisted(const v1::Ranking& ranking,
                      const std::vector<const v1::RankedItem*>& unlisted) {
  if (unlisted.empty()) return {};
  const v1::RankedItem sum = SumOfItems(unlisted);
  const bool adds_up = unlisted.front()->has_cumulative();
  return {
      absl::StrCat(
          "Not shown: ", FormatInteger(unlisted.size()), " more",
          adds_up ? ", with " + FormatValue(sum.value(), ranking.unit()) : "",
          ". --all lists every row."),
      Tone::kFaint};
}

}  // namespace

SurveyView ViewRanking(const v1::Ranking& ranking, int limit, absl::Time now) {
  const std::vector<const v1::RankedItem*> all(ranking.items().pointer_begin(),
                                               ranking.items().pointer_end());
  const bool grouped = std::ranges::any_of(
      all, [](const v1::RankedItem* item) { return item->series_count() > 1; });
  Table table{
      {{grouped ? "Group" : "Item", Column::kName},
       {"Items", Column::kRight},
       {ranking.unit() == "s" ? "Time" : "Amount", Column::kRight},
       {"Share", Column::kRight},
       {"Sum", Column::kRight, /*optional=*/ranking.has_earlier_total()},
       {"Growth", Column::kRight},
       {"", Column::kRight},
       {"", Column::kLeft}}};
  std::vector<const v1::RankedItem*> unlisted;
  for (const v1::RankedItem* item : all) {
    if (limit == 0 || std::ssize(table.rows) < limit || item->move_out()) {
      table.Add(RankedRow(ranking, *item, grouped));
    } else {
      unlisted.push_back(item);
    }
  }
  SurveyView view{
      .headline = RankingHeadline(ranking, SumOfItems(all)),
      .context =
          JoinFacts({DescribeOrigin(ranking.origin(), now),
                     ranking.metric() == "time" ? "" : ranking.metric()}),
      .tables = {std::move(table)},
      .notes = {DescribeUnlisted(ranking, unlisted), DescribeWholes(ranking)}};
  if (ranking.has_plan()) {
    view.notes.push_back(
        DescribePlan(ranking.plan(), ranking.at_least(), grouped));
  }
  for (const std::string& note : ranking.notes()) {
    view.notes.emplace_back(note, Tone::kFaint);
  }
  std::erase_if(view.notes, [](const Text& note) { return note.empty(); });
  return view;
}

}  // namespace benchwatch::report
