// Rows in the binary form of PostgreSQL's COPY.
#ifndef STORAGE_COPY_WRITER_H_
#define STORAGE_COPY_WRITER_H_

#include <bit>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"

namespace benchwatch::storage {

// PostgreSQL converts nothing, so each column's C++ type must be its own:
// int64_t for bigint, int16_t for smallint, a string for bytea or text.
class CopyWriter {
 public:
  using Send = absl::FunctionRef<void(absl::string_view)>;
  explicit CopyWriter(Send send);

  template <typename... Columns>
  void Row(const Columns&... columns) {
    PutNumber(static_cast<int16_t>(sizeof...(columns)));
    (PutColumn(columns), ...);
  }

  // Sends the rest. Nothing may be written afterwards.
  void Finish();

 private:
  // The most significant byte first.
  template <std::integral Integer>
  void PutNumber(Integer number) {
    static_assert(std::endian::native == std::endian::little);
    const uint64_t swapped = __builtin_bswap64(static_cast<uint64_t>(number)
                                               << (64 - 8 * sizeof number));
    buffer_.append(reinterpret_cast<const char*>(&swapped), sizeof number);
  }

  template <std::integral Integer>
  void PutColumn(Integer number) {
    PutNumber(int32_t{sizeof number});
    PutNumber(number);
  }
  void PutColumn(std::optional<double> number);
  void PutColumn(absl::string_view bytes);

  Send send_;
  std::string buffer_;
};

}  // namespace benchwatch::storage

#endif  // STORAGE_COPY_WRITER_H_
