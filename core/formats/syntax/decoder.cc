#include "core/formats/syntax/decoder.h"

#include <zlib.h>

#include <boost/endian/conversion.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/formats/input_limits.h"
#include "core/model/status_macros.h"

namespace benchwatch::formats {
namespace {

constexpr size_t kChunkBytes = 64 << 10;

// Turns text that starts with UTF-16's byte-order mark into UTF-8, and passes
// on anything else as it is.
class Transcoder {
 public:
  explicit Transcoder(ChunkConsumer consume) : consume_(consume) {}

  absl::Status Push(absl::string_view bytes) {
    if (is_utf8_) return consume_(bytes);
    absl::StrAppend(&held_, bytes);
    if (held_.size() < 2) return absl::OkStatus();
    if (!order_) order_ = OrderOfMark(held_);
    is_utf8_ = !order_;
    return is_utf8_ ? consume_(std::exchange(held_, {})) : ConvertHeld();
  }

  absl::Status Finish() {
    return order_ || held_.empty() ? absl::OkStatus() : consume_(held_);
  }

 private:
  using Order = boost::endian::order;

  static std::optional<Order> OrderOfMark(absl::string_view start) {
    if (absl::StartsWith(start, "\xFF\xFE")) return Order::little;
    if (absl::StartsWith(start, "\xFE\xFF")) return Order::big;
    return std::nullopt;
  }

  absl::Status ConvertHeld() {
    namespace conv = boost::locale::conv;
    std::u16string units(held_.size() / 2, 0);
    std::memcpy(units.data(), held_.data(), 2 * units.size());
    for (char16_t& unit : units) {
      unit = boost::endian::conditional_reverse<uint16_t>(unit, *order_,
                                                          Order::native);
    }
    // The first half of a surrogate pair waits for the next chunk.
    if (units.back() >= 0xD800 && units.back() < 0xDC00) units.pop_back();
    held_.erase(0, 2 * units.size());
    try {
      return consume_(conv::utf_to_utf<char>(units, conv::stop));
    } catch (const conv::conversion_error&) {
      return absl::InvalidArgumentError(
          "it starts as UTF-16, but is not valid UTF-16; save it as UTF-8");
    }
  }

  ChunkConsumer consume_;
  bool is_utf8_ = false;
  std::optional<Order> order_;
  std::string held_;
};

absl::Status BadGzip(absl::string_view cause) {
  return absl::InvalidArgumentError(absl::StrCat(
      "its gzip data is ", cause, "; download or compress the file again"));
}

// Inflates `chunk`, and what `read` gives until that is empty.
absl::Status Gunzip(absl::string_view chunk,
                    absl::FunctionRef<absl::string_view()> read,
                    Transcoder& out) {
  z_stream stream{};
  if (inflateInit2(&stream, 16 + MAX_WBITS) != Z_OK) {
    return absl::InvalidArgumentError("no memory is left; unpack it first");
  }
  const absl::Cleanup end = [&stream] { inflateEnd(&stream); };
  std::string text(kChunkBytes, '\0');
  int64_t allowance = kExpansionAllowanceBytes;
  int code = Z_OK;
  for (; !chunk.empty(); chunk = read()) {
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(chunk.data()));
    stream.avail_in = chunk.size();
    allowance += std::ssize(chunk) * kMaxExpansion;
    do {
      // Appending to a gzip file gives it several members.
      if (code == Z_STREAM_END) inflateReset(&stream);
      stream.next_out = reinterpret_cast<Bytef*>(text.data());
      stream.avail_out = text.size();
      code = inflate(&stream, Z_NO_FLUSH);
      if (code != Z_OK && code != Z_STREAM_END && code != Z_BUF_ERROR) {
        return BadGzip("damaged");
      }
      const int64_t produced = text.size() - stream.avail_out;
      allowance -= produced;
      if (allowance < stream.avail_in * kMaxExpansion) {
        return absl::InvalidArgumentError(
            absl::StrCat("its gzip data expands past the limit of ",
                         kMaxExpansion, " times its size; unpack it first"));
      }
      RETURN_IF_ERROR(out.Push(absl::string_view(text).substr(0, produced)));
    } while (stream.avail_in > 0 ||
             (stream.avail_out == 0 && code != Z_STREAM_END));
  }
  return code == Z_STREAM_END ? absl::OkStatus() : BadGzip("cut off");
}

}  // namespace

absl::Status CheckReadable(const std::istream& input) {
  if (!input.bad()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "reading it failed; check that it is a readable file");
}

absl::Status Decode(std::istream& input, ChunkConsumer consume) {
  std::string buffer(kChunkBytes, '\0');
  const auto read = [&] {
    input.read(buffer.data(), buffer.size());
    return absl::string_view(buffer.data(), input.gcount());
  };
  Transcoder transcoder(consume);
  if (absl::string_view chunk = read(); absl::StartsWith(chunk, "\x1F\x8B")) {
    RETURN_IF_ERROR(Gunzip(chunk, read, transcoder));
  } else {
    for (; !chunk.empty(); chunk = read()) {
      RETURN_IF_ERROR(transcoder.Push(chunk));
    }
  }
  RETURN_IF_ERROR(CheckReadable(input));
  return transcoder.Finish();
}

}  // namespace benchwatch::formats
