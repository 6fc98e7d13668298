// What both shapes of CSV share: the columns that place a row in a history.
#ifndef CORE_FORMATS_READERS_CSV_HISTORY_H_
#define CORE_FORMATS_READERS_CSV_HISTORY_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "benchwatch/v1/run.pb.h"
#include "core/formats/syntax/dates.h"
#include "core/formats/syntax/table.h"

namespace benchwatch::formats {

class HistoryColumns {
 public:
  explicit HistoryColumns(const Table& table);

  // True if there is a commit or a time to order the rows by.
  bool orders_rows() const { return commit_ || time_; }
  bool Includes(size_t column) const;

  // The rows that hold results: without a spreadsheet's totals, and without a
  // row of units below the header, which is `*units` or null.
  std::vector<const Row*> ResultRows(const Row** units, Collector& out) const;

  // Equal for the rows that belong to one commit, branch and environment.
  std::string KeyOf(const Row& row) const;
  // Starts the run that `row` belongs to.
  void StartRun(const Row& row, Collector& out) const;

 private:
  const Table& table_;
  std::optional<size_t> commit_;
  std::optional<size_t> time_;
  std::optional<size_t> branch_;
  std::optional<size_t> environment_;
  DateStyle dates_;
};

// A column's heading, split into "name [unit]".
struct Heading {
  std::string name;
  std::string unit;
};
Heading SplitHeading(absl::string_view heading);

// The cell of a column that a table need not have.
inline std::string CellOrEmpty(const Row& row, std::optional<size_t> column) {
  return column ? row.cells[*column] : "";
}

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_READERS_CSV_HISTORY_H_
