#include "storage/copy_writer.h"

#include <cstddef>

#include "absl/strings/string_view.h"

namespace benchwatch::storage {

CopyWriter::CopyWriter(Send send)
    // The signature, no flags and no extension.
    : send_(send), buffer_("PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0", 19) {}

void CopyWriter::Finish() {
  PutNumber(int16_t{-1});
  send_(buffer_);
}

void CopyWriter::PutColumn(std::optional<double> number) {
  if (number) {
    PutColumn(std::bit_cast<int64_t>(*number));
  } else {
    PutNumber(int32_t{-1});
  }
}

// In pieces, so that PostgreSQL starts early and libpq's buffer stays small.
void CopyWriter::PutColumn(absl::string_view bytes) {
  constexpr size_t kPieceBytes = 64 << 10;
  PutNumber(static_cast<int32_t>(bytes.size()));
  while (!bytes.empty()) {
    const absl::string_view piece = bytes.substr(0, kPieceBytes);
    bytes.remove_prefix(piece.size());
    buffer_.append(piece.data(), piece.size());
    if (buffer_.size() < kPieceBytes) continue;
    send_(buffer_);
    buffer_.clear();
  }
}

}  // namespace benchwatch::storage
