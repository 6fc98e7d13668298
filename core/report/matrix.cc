#include "core/report/matrix.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/model/times.h"
#include "core/report/matrix_table.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::report {
namespace {

// Of a long matrix, the first rows, and as many again that have failures.
std::vector<const v1::MatrixRow*> ListedMatrixRows(const v1::Matrix& matrix,
                                                   bool all) {
  constexpr size_t kFirstRows = 50;
  std::vector<const v1::MatrixRow*> rows;
  for (const v1::MatrixRow& row : matrix.rows()) {
    const bool has_failure =
        std::ranges::any_of(row.cells(), [](const v1::Cell& cell) {
          return cell.failed_trials() + cell.timed_out_trials() > 0;
        });
    if (all || rows.size() < (has_failure ? 2 : 1) * kFirstRows) {
      rows.push_back(&row);
    }
  }
  return rows;
}

// "100", or "3–100" where the cells that ran differ.
std::string TrialsOfColumn(const v1::Matrix& matrix, int index) {
  std::vector<int> counts;
  for (const v1::MatrixRow& row : matrix.rows()) {
    const v1::Cell& cell = row.cells(index);
    const int count =
        cell.values_size() + cell.failed_trials() + cell.timed_out_trials();
    if (count > 0) counts.push_back(count);
  }
  if (counts.empty()) return "0";
  const auto [fewest, most] = std::ranges::minmax(counts);
  return absl::StrCat(FormatInteger(fewest),
                      fewest == most ? "" : "–" + FormatInteger(most));
}

Table ColumnSummaries(const v1::Matrix& matrix, absl::Time now) {
  const bool own_commits = matrix.origin().commit().empty();
  Table table{{{matrix.key(), Column::kName},
               {"Trials", Column::kRight},
               {"Geomean", Column::kRight},
               {"95% interval"},
               {"Deviation", Column::kRight},
               {"Slow", Column::kRight},
               {"", Column::kAside}}};
  for (int i = 0; const v1::MatrixColumn& column : matrix.columns()) {
    const v1::Origin& origin = column.origin();
    Text aside(
        DescribeFailures(column.failed_trials(), column.timed_out_trials()),
        Tone::kBad);
    if (own_commits && !origin.commit().empty()) {
      aside.Add(aside.empty() ? "" : " · ")
          .Add(absl::StrCat(ShortRevision(origin.commit()),
                            origin.has_time() ? ", " : "",
                            DescribeAge(origin, now)),
               Tone::kFaint);
    }
    table.Add(
        {ColumnName(column),
         TrialsOfColumn(matrix, i++),
         column.has_geometric_mean()
             ? DescribeRatio(column.geometric_mean(),
                             column.geometric_mean_interval(),
                             matrix.mean_direction())
             : Text(),
         {FormatRatioInterval(column.geometric_mean_interval()), Tone::kFaint},
         column.has_relative_deviation()
             ? "±" + FormatShare(column.relative_deviation())
             : "",
         column.has_slow_share() ? FormatShare(column.slow_share()) : "",
         aside});
  }
  return table;
}

std::string MatrixContext(const v1::Matrix& matrix, absl::Time now) {
  const v1::MatrixRow& first = matrix.rows(0);
  const auto all_share = [&](auto field) {
    return std::ranges::all_of(matrix.rows(), [&](const v1::MatrixRow& row) {
      return (row.*field)() == (first.*field)();
    });
  };
  return JoinFacts({DescribeOrigin(matrix.origin(), now),
                    all_share(&v1::MatrixRow::metric) ? first.metric() : "",
                    all_share(&v1::MatrixRow::direction)
                        ? DescribeDirection(first.direction())
                        : ""});
}

Text DescribeWidestGap(const v1::Matrix& matrix) {
  const v1::MatrixRow* widest = nullptr;
  int column = 0;
  double gap = 0;
  for (const v1::MatrixRow& row : matrix.rows()) {
    for (int i = 1; i < row.cells_size(); ++i) {
      const v1::Cell& cell = row.cells(i);
      if (!cell.has_ratio() || std::abs(std::log(cell.ratio())) <= gap)
        continue;
      gap = std::abs(std::log(cell.ratio()));
      widest = &row;
      column = i;
    }
  }
  if (widest == nullptr || matrix.rows_size() == 1) return {};
  const v1::Cell& cell = widest->cells(column);
  return Text("Widest gap: ")
      .Append(DescribeRatio(cell.ratio(), cell.ratio_interval(),
                            widest->direction()))
      .Add(absl::StrCat(" for ", ColumnName(matrix.columns(column)), ", in "))
      .Append(Labeler(matrix.rows())(*widest))
      .Add(".");
}

// A line for each column that has time-outs with a known limit.
void AddTimeOutNotes(const v1::Matrix& matrix, std::vector<Text>& notes) {
  const Labeler label(matrix.rows());
  for (int i = 0; i < matrix.columns_size(); ++i) {
    std::vector<std::string> places;
    for (const v1::MatrixRow& row : matrix.rows()) {
      const v1::Cell& cell = row.cells(i);
      if (!cell.has_time_limit()) continue;
      const double limit =
          absl::ToDoubleSeconds(model::FromProto(cell.time_limit()));
      places.push_back(absl::StrCat("after ", FormatValue(limit, "s"), " in ",
                                    label(row).Render(/*color=*/false)));
    }
    if (places.empty()) continue;
    notes.emplace_back(absl::StrCat(ColumnName(matrix.columns(i)),
                                    " timed out ", JoinWords(places, 2), "."),
                       Tone::kBad);
  }
}

std::string DescribeMeans(const v1::Matrix& matrix) {
  if (matrix.columns_size() < 2) {
    return absl::StrCat("These runs have only one ", matrix.key(),
                        ", so there is nothing to compare.");
  }
  if (matrix.mean_row_count() == 0) {
    return "No benchmark has a value in every column, so there is no geometric "
           "mean.";
  }
  const bool inverted =
      matrix.mean_direction() == v1::DIRECTION_LOWER_IS_BETTER &&
      std::ranges::count(matrix.rows(), v1::DIRECTION_HIGHER_IS_BETTER,
                         &v1::MatrixRow::direction) > 0;
  if (matrix.mean_row_count() == matrix.rows_size() && !inverted) return "";
  return absl::StrCat("The geometric mean covers the ",
                      FormatCount(matrix.mean_row_count(), "benchmark"),
                      " that all columns with a mean have",
                      inverted ? ", turned so that lower is better." : ".");
}

std::string DescribeLimit(const v1::Row& limit) {
  return JoinFacts({FormatValueOf(limit.head(), limit.unit()), limit.reason(),
                    limit.has_budget()
                        ? "budget " + FormatValue(limit.budget(), limit.unit())
                        : "",
                    "rule: " + limit.rule()});
}

void AddLimitNotes(const v1::Matrix& matrix, bool all,
                   std::vector<Text>& notes) {
  constexpr int kFirstLimits = 10;
  const Labeler label(matrix.limits());
  int kept = 0;
  int others = 0;
  for (const v1::Row& limit : matrix.limits()) {
    if (limit.verdict() == v1::VERDICT_UNCHANGED) {
      ++kept;
    } else if (++others <= kFirstLimits || all) {
      Text& note = notes.emplace_back(
          BreaksLimit(limit) ? Text("Limit broken: ", Tone::kBad)
                             : Text("Limit not enforced: ", Tone::kCaution));
      note.Append(label(limit)).Add(": " + DescribeLimit(limit));
    }
  }
  if (others > kFirstLimits && !all) {
    notes.emplace_back(absl::StrCat("--all lists ", others - kFirstLimits,
                                    " more such limits."),
                       Tone::kFaint);
  }
  if (kept > 0) {
    notes.emplace_back(absl::StrCat(
        "Within the policy's limits: ", FormatCount(kept, "series", "series"),
        "."));
  }
}

Text MatrixHeadline(const v1::Matrix& matrix) {
  Text headline(absl::StrCat(FormatCount(matrix.rows_size(), "benchmark"),
                             " by ", matrix.key()),
                Tone::kStrong);
  if (matrix.columns_size() > 1) {
    headline.Add(absl::StrCat(", against ", ColumnName(matrix.columns(0))));
  }
  if (const auto broken = std::ranges::count_if(matrix.limits(), BreaksLimit)) {
    headline.Add(": ").Add(FormatCount(broken, "limit") + " broken",
                           Tone::kBad);
  }
  return headline;
}

}  // namespace

SurveyView ViewMatrix(const v1::Matrix& matrix, const MatrixStyle& style) {
  const std::vector<const v1::MatrixRow*> rows =
      ListedMatrixRows(matrix, style.all);
  SurveyView view{.headline = MatrixHeadline(matrix),
                  .context = MatrixContext(matrix, style.now)};
  view.tables = style.width ? FittedMatrixTables(matrix, rows, *style.width)
                            : std::vector{JoinedMatrixTable(matrix, rows)};
  view.tables.push_back(ColumnSummaries(matrix, style.now));
  view.notes.push_back(DescribeWidestGap(matrix));
  AddTimeOutNotes(matrix, view.notes);
  AddLimitNotes(matrix, style.all, view.notes);
  view.notes.emplace_back(DescribeMeans(matrix), Tone::kFaint);
  if (const size_t rest = matrix.rows_size() - rows.size()) {
    view.notes.emplace_back(absl::StrCat("Not shown: ", FormatInteger(rest),
                                         " more. --all lists every row."),
                            Tone::kFaint);
  }
  for (const std::string& note : matrix.notes()) {
    view.notes.emplace_back(note, Tone::kFaint);
  }
  std::erase_if(view.notes, [](const Text& note) { return note.empty(); });
  return view;
}

bool BreaksLimit(const v1::Row& limit) {
  return limit.verdict() == v1::VERDICT_REGRESSION ||
         limit.verdict() == v1::VERDICT_FAILED;
}

}  // namespace benchwatch::report
