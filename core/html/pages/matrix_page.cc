#include "core/html/pages/matrix_page.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/html/layout.h"
#include "core/html/plots/distribution_plot.h"
#include "core/html/plots/sweep_plot.h"
#include "core/report/matrix.h"
#include "core/report/matrix_table.h"
#include "core/report/words.h"

namespace benchwatch::html {
namespace {

bool HasRepeats(const v1::MatrixRow& row) {
  return std::ranges::any_of(
      row.cells(), [](const v1::Cell& cell) { return cell.values_size() > 1; });
}

Html PlotCells(const v1::Matrix& matrix, const v1::MatrixRow& row) {
  std::vector<Distribution> distributions;
  for (int i = 0; i < row.cells_size(); ++i) {
    const v1::Cell& cell = row.cells(i);
    if (cell.status() == v1::STATUS_UNSPECIFIED) continue;
    distributions.push_back(
        {.name = report::ColumnName(matrix.columns(i)),
         .color = NthColor(i),
         .values = {cell.values().begin(), cell.values().end()},
         .summary = report::DescribeCell(row, i)});
  }
  return PlotDistributions(std::move(distributions), row.unit());
}

// Makes a link of each row of `rows` that it draws.
Html MatrixCards(const v1::Matrix& matrix, size_t most, HtmlTable& rows) {
  const report::Labeler label(matrix.rows());
  Html cards;
  size_t count = 0;
  for (int i = 0; i < matrix.rows_size(); ++i) {
    const v1::MatrixRow& row = matrix.rows(i);
    if (!HasRepeats(row) || ++count > most) continue;
    const std::string anchor = absl::StrCat("distribution-", count);
    rows.LinkName(i, "#" + anchor);
    cards += Card(label(row), {}, PlotCells(matrix, row), anchor);
  }
  return {Box("div", "cards", cards),
          OmittedRemark(count - std::min(count, most), "benchmark")};
}

std::vector<SweepPoint> SweepPointsOfCells(const v1::Matrix& matrix) {
  std::vector<SweepPoint> points;
  for (const v1::MatrixRow& row : matrix.rows()) {
    for (int i = 0; i < row.cells_size(); ++i) {
      if (row.cells(i).status() == v1::STATUS_UNSPECIFIED) continue;
      points.push_back(ToSweepPoint(
          SeriesOf(row), report::ColumnName(matrix.columns(i)), row.cells(i)));
    }
  }
  return points;
}

}  // namespace

std::string MatrixPage(const Site& site, const v1::Matrix& matrix, size_t most,
                       absl::Time now) {
  const report::SurveyView view =
      report::ViewMatrix(matrix, {.all = true, .now = now});
  HtmlTable rows(view.tables.front());
  for (size_t i = 1; i < rows.columns.size(); ++i)
    rows.columns[i].layout = report::Column::kProse;
  const Html cards = MatrixCards(matrix, most, rows);
  const std::string title = "By " + matrix.key();
  return Document(site, title,
                  {Heading(title, view.context),
                   Banner(view.headline, Paragraphs(view.notes)),
                   HtmlTable(view.tables.back()).Draw(),
                   SweepSection(SweepPointsOfCells(matrix), most),
                   Section("Distributions", cards),
                   Section("All benchmarks", rows.Draw())});
}

}  // namespace benchwatch::html
