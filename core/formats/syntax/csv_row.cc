#include "core/formats/syntax/csv_row.h"

#include <utility>

#include "absl/strings/ascii.h"

namespace benchwatch::formats {

CsvRow::CsvRow(char separator) {
  csv_init(&parser_, 0);
  csv_set_delim(&parser_, separator);
  // The buffer of a long cell grows by this much at a time.
  csv_set_blk_size(&parser_, 64 << 10);
}

bool CsvRow::Push(absl::string_view text) {
  while (true) {
    text.remove_prefix(Parse(text, CSV_STRICT));
    if (text.empty()) return true;
    // Without CSV_STRICT, such a cell would swallow the rows below it.
    if (parser_.quoted != 0) return false;
    // A quote in an unquoted cell, as in find("x"), is harmless.
    Parse(text.substr(0, 1), 0);
    text.remove_prefix(1);
  }
}

bool CsvRow::EndLine() {
  in_quotes_ = true;
  Parse("\n", CSV_REPALL_NL);
  return !in_quotes_;
}

std::vector<std::string> CsvRow::TakeCells() {
  std::vector<std::string> cells = std::exchange(cells_, {});
  cells_.reserve(cells.size());
  return cells;
}

size_t CsvRow::Parse(absl::string_view text, unsigned char options) {
  const auto on_cell = [](void* data, size_t size, void* row) {
    static_cast<CsvRow*>(row)->cells_.emplace_back(
        absl::StripAsciiWhitespace({static_cast<const char*>(data), size}));
  };
  const auto on_row = [](int /*terminator*/, void* row) {
    static_cast<CsvRow*>(row)->in_quotes_ = false;
  };
  csv_set_opts(&parser_, options);
  return csv_parse(&parser_, text.data(), text.size(), on_cell, on_row, this);
}

}  // namespace benchwatch::formats
