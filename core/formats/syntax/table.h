// Delimited text: CSV, with commas, semicolons or tabs.
#ifndef CORE_FORMATS_SYNTAX_TABLE_H_
#define CORE_FORMATS_SYNTAX_TABLE_H_

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/formats/format.h"
#include "core/formats/syntax/numbers.h"

namespace benchwatch::formats {

struct Row {
  int64_t line = 0;
  // Without quotes, and without space at either end.
  std::vector<std::string> cells;
};

// All rows have as many cells as the header, and none is empty.
class Table {
 public:
  Row header;
  std::vector<Row> rows;
  char separator = ',';

  // The column with the first of `names` that is in the header, in any letter
  // case and with spaces or hyphens for underscores.
  std::optional<size_t> Find(
      std::initializer_list<absl::string_view> names) const;

  // Makes `out` fail with the cell's line and column.
  void FailAt(const Row& row, size_t column, absl::string_view message,
              Collector& out) const;

  // The number in a cell that is not empty. NaN if the cell says that it has
  // none, and if it holds anything else, which makes `out` fail.
  Quantity ReadCell(const Row& row, size_t column, const NumberStyle& style,
                    Collector& out) const;
};

// Looks for a header that one of `formats` matches among the first lines.
std::unique_ptr<Reader> MakeTableFinder(std::vector<const TableFormat*> formats,
                                        Collector& out);

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_SYNTAX_TABLE_H_
