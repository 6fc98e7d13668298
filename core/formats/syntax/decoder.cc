#include "core/formats/syntax/decoder.h"

#include <zlib.h>

#include <cstdint>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/formats/input_limits.h"
#include "core/model/status_macros.h"

namespace benchwatch::formats {
namespace {

constexpr size_t kChunkBytes = 64 << 10;

absl::Status RefuseOtherContainers(absl::string_view start) {
  constexpr std::pair<absl::string_view, absl::string_view> kContainers[] = {
      {"PK\x03\x04",
       "a zip archive or a spreadsheet; unpack it or save as CSV"},
      {"\x28\xB5\x2F\xFD", "compressed with zstd; unpack it first"},
      {"\xFD\x37zXZ", "compressed with xz; unpack it first"},
      {"BZh91AY", "compressed with bzip2; unpack it first"},
      {"\x1F\x8B", "compressed twice; unpack it first"},
      {{"\xFF\xFE\0\0", 4}, "UTF-32; save it as UTF-8"},
      {{"\0\0\xFE\xFF", 4}, "UTF-32; save it as UTF-8"},
  };
  for (const auto& [magic, what] : kContainers) {
    if (absl::StartsWith(start, magic)) {
      return absl::InvalidArgumentError(absl::StrCat("it is ", what));
    }
  }
  return absl::OkStatus();
}

// Turns UTF-16 into UTF-8, and lets anything else through.
class Transcoder {
 public:
  explicit Transcoder(ChunkConsumer consume) : consume_(consume) {}

  absl::Status Push(absl::string_view bytes) {
    if (encoding_ == Encoding::kBytes) return consume_(bytes);
    held_.append(bytes.data(), bytes.size());
    return held_.size() < kSniffedBytes ? absl::OkStatus() : Flush();
  }

  absl::Status Flush() {
    if (encoding_ == Encoding::kUnknown) {
      RETURN_IF_ERROR(RefuseOtherContainers(held_));
      encoding_ = Sniff(held_);
    }
    return consume_(encoding_ == Encoding::kBytes ? std::exchange(held_, {})
                                                  : TakeUtf16());
  }

 private:
  enum class Encoding { kUnknown, kBytes, kLittleEndian, kBigEndian };
  static constexpr size_t kSniffedBytes = 8;

  // Without a mark, UTF-16 shows in the zero halves of ASCII characters.
  static Encoding Sniff(absl::string_view start) {
    if (absl::StartsWith(start, "\xFF\xFE")) return Encoding::kLittleEndian;
    if (absl::StartsWith(start, "\xFE\xFF")) return Encoding::kBigEndian;
    std::string zeros;
    for (const char c : start.substr(0, 4)) zeros += c == 0 ? '0' : 'x';
    if (zeros == "x0x0") return Encoding::kLittleEndian;
    return zeros == "0x0x" ? Encoding::kBigEndian : Encoding::kBytes;
  }

  std::string TakeUtf16() {
    const size_t high = encoding_ == Encoding::kLittleEndian ? 1 : 0;
    std::string text;
    size_t at = 0;
    for (; at + 1 < held_.size(); at += 2) {
      const char32_t unit = static_cast<uint8_t>(held_[at + high]) << 8 |
                            static_cast<uint8_t>(held_[at + 1 - high]);
      const char32_t lead = std::exchange(lead_surrogate_, 0);
      if (unit < 0xD800 || unit > 0xDFFF) {
        AppendUtf8(unit, text);
      } else if (unit < 0xDC00) {
        lead_surrogate_ = unit;
      } else if (lead != 0) {
        AppendUtf8(0x10000 + ((lead & 0x3FF) << 10 | (unit & 0x3FF)), text);
      }
    }
    held_.erase(0, at);
    return text;
  }

  ChunkConsumer consume_;
  Encoding encoding_ = Encoding::kUnknown;
  std::string held_;
  char32_t lead_surrogate_ = 0;
};

class Gunzipper {
 public:
  explicit Gunzipper(Transcoder& next) : next_(next) {
    inflateInit2(&stream_, 16 + MAX_WBITS);
  }
  Gunzipper(const Gunzipper&) = delete;
  Gunzipper& operator=(const Gunzipper&) = delete;
  ~Gunzipper() { inflateEnd(&stream_); }

  bool complete() const { return complete_; }

  absl::Status Push(absl::string_view bytes) {
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
    stream_.avail_in = bytes.size();
    std::string text(kChunkBytes, '\0');
    while (stream_.avail_in > 0 || (stream_.avail_out == 0 && !complete_)) {
      // Appending to a gzip file gives it several members.
      if (complete_) inflateReset(&stream_);
      stream_.next_out = reinterpret_cast<Bytef*>(text.data());
      stream_.avail_out = text.size();
      const int64_t available = stream_.avail_in;
      const int code = inflate(&stream_, Z_NO_FLUSH);
      if (code != Z_OK && code != Z_STREAM_END && code != Z_BUF_ERROR) {
        return absl::InvalidArgumentError("its gzip data is damaged");
      }
      complete_ = code == Z_STREAM_END;
      const int64_t produced = text.size() - stream_.avail_out;
      allowance_ += (available - stream_.avail_in) * kMaxExpansion - produced;
      if (allowance_ < 0) {
        return absl::InvalidArgumentError(
            absl::StrCat("its gzip data expands past the limit of ",
                         kMaxExpansion, " times its size"));
      }
      RETURN_IF_ERROR(next_.Push(absl::string_view(text).substr(0, produced)));
    }
    return absl::OkStatus();
  }

 private:
  Transcoder& next_;
  z_stream stream_{};
  int64_t allowance_ = kExpansionAllowanceBytes;
  bool complete_ = false;
};

}  // namespace

absl::Status Decode(std::istream& input, ChunkConsumer consume) {
  std::string buffer(kChunkBytes, '\0');
  const auto read = [&] {
    input.read(buffer.data(), buffer.size());
    return absl::string_view(buffer.data(), input.gcount());
  };
  absl::string_view chunk = read();
  const bool zipped = absl::StartsWith(chunk, "\x1F\x8B");
  Transcoder transcoder(consume);
  Gunzipper gunzipper(transcoder);
  for (; !chunk.empty(); chunk = read()) {
    RETURN_IF_ERROR(zipped ? gunzipper.Push(chunk) : transcoder.Push(chunk));
  }
  if (input.bad()) return absl::InvalidArgumentError("it cannot be read");
  if (zipped && !gunzipper.complete()) {
    return absl::InvalidArgumentError("its gzip data is cut off");
  }
  return transcoder.Flush();
}

void AppendUtf8(char32_t code, std::string& text) {
  constexpr uint8_t kLeads[] = {0, 0xC0, 0xE0, 0xF0};
  int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  text += static_cast<char>(kLeads[more] | code >> (6 * more));
  while (more-- > 0) {
    text += static_cast<char>(0x80 | ((code >> (6 * more)) & 0x3F));
  }
}

}  // namespace benchwatch::formats
