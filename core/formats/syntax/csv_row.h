// Splits rows of CSV into cells, with libcsv.
#ifndef CORE_FORMATS_SYNTAX_CSV_ROW_H_
#define CORE_FORMATS_SYNTAX_CSV_ROW_H_

#include <csv.h>

#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace benchwatch::formats {

class CsvRow {
 public:
  explicit CsvRow(char separator);
  CsvRow(const CsvRow&) = delete;
  CsvRow& operator=(const CsvRow&) = delete;
  ~CsvRow() { csv_free(&parser_); }

  // Adds a line or a piece of one. False if a cell goes on after its closing
  // quote.
  bool Push(absl::string_view text);
  // True if the line's end ends the row, and is not inside quotes.
  bool EndLine();
  // The cells of the row that has ended, without space at either end.
  std::vector<std::string> TakeCells();

  // Whether the last line ended inside quotes.
  bool in_quotes() const { return in_quotes_; }
  size_t cell_count() const { return cells_.size(); }

 private:
  // Returns how many bytes libcsv accepted.
  size_t Parse(absl::string_view text, unsigned char options);

  csv_parser parser_{};
  std::vector<std::string> cells_;
  bool in_quotes_ = false;
};

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_SYNTAX_CSV_ROW_H_
