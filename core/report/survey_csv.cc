#include "core/report/survey_csv.h"

#include "absl/strings/str_cat.h"
#include "core/model/series.h"
#include "core/model/times.h"
#include "core/report/csv.h"

namespace benchwatch::report {
namespace {

std::string CellCsv(const v1::MatrixRow& row, const v1::MatrixColumn& column,
                    const v1::Cell& cell) {
  return CsvLine(
      {CsvText(row.suite()), CsvText(row.benchmark()),
       CsvText(model::FormatParameters(row.parameters())),
       CsvText(row.metric()), CsvText(row.environment()),
       CsvText(column.name()), CsvText(column.origin().commit()),
       CsvEnum(v1::Status_Name(cell.status())),
       CsvNumberIf(cell.has_value(), cell.value()), CsvText(row.unit()),
       absl::StrCat(cell.values_size()), absl::StrCat(cell.failed_trials()),
       absl::StrCat(cell.timed_out_trials()),
       CsvNumberIf(cell.has_time_limit(),
                   absl::ToDoubleSeconds(model::FromProto(cell.time_limit()))),
       CsvNumberIf(cell.has_relative_deviation(), cell.relative_deviation()),
       CsvNumberIf(cell.has_slow_share(), cell.slow_share()),
       CsvNumberIf(cell.has_ratio(), cell.ratio()),
       CsvNumberIf(cell.has_ratio_interval(), cell.ratio_interval().low()),
       CsvNumberIf(cell.has_ratio_interval(), cell.ratio_interval().high())});
}

}  // namespace

std::string RankingCsv(const v1::Ranking& ranking) {
  std::string csv =
      "name,series_count,value,unit,at_least,share,cumulative,failed_count,"
      "timed_out_count,earlier_value,growth,move_out\n";
  for (const v1::RankedItem& item : ranking.items()) {
    csv += CsvLine({CsvText(item.name()), absl::StrCat(item.series_count()),
                    CsvNumberIf(item.has_value(), item.value()),
                    CsvText(ranking.unit()), CsvTruth(item.at_least()),
                    CsvNumberIf(item.has_share(), item.share()),
                    CsvNumberIf(item.has_cumulative(), item.cumulative()),
                    absl::StrCat(item.failed_count()),
                    absl::StrCat(item.timed_out_count()),
                    CsvNumberIf(item.has_earlier_value(), item.earlier_value()),
                    CsvNumberIf(item.has_growth(), item.growth()),
                    ranking.has_plan() ? CsvTruth(item.move_out()) : ""});
  }
  return csv;
}

std::string MatrixCsv(const v1::Matrix& matrix) {
  std::string csv =
      "suite,benchmark,parameters,metric,environment,column,commit,status,"
      "value,unit,ok_trials,failed_trials,timed_out_trials,time_limit,"
      "relative_deviation,slow_share,ratio,ratio_low,ratio_high\n";
  for (const v1::MatrixRow& row : matrix.rows()) {
    for (int i = 0; i < row.cells_size(); ++i) {
      if (row.cells(i).status() == v1::STATUS_UNSPECIFIED) continue;
      csv += CellCsv(row, matrix.columns(i), row.cells(i));
    }
  }
  return csv;
}

}  // namespace benchwatch::report
