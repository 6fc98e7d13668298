#include "clients/cli/files/gzip_buffer.h"

namespace benchwatch::cli {

GzipBuffer::GzipBuffer(std::ostream& out) : out_(out) {
  constexpr int kGzipWindow = 16 + MAX_WBITS;
  // At this level nothing shrinks by more than formats::kMaxExpansion, so
  // `import` reads whatever `export` wrote.
  deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, kGzipWindow, MAX_MEM_LEVEL,
               Z_DEFAULT_STRATEGY);
  setp(plain_.data(), plain_.data() + plain_.size());
}

GzipBuffer::~GzipBuffer() { deflateEnd(&stream_); }

bool GzipBuffer::Finish() { return Compress(Z_FINISH) && out_.flush().good(); }

GzipBuffer::int_type GzipBuffer::overflow(int_type next) {
  if (!Compress(Z_NO_FLUSH)) return traits_type::eof();
  return next == traits_type::eof() ? traits_type::not_eof(next)
                                    : sputc(traits_type::to_char_type(next));
}

bool GzipBuffer::Compress(int flush) {
  stream_.next_in = reinterpret_cast<Bytef*>(pbase());
  stream_.avail_in = pptr() - pbase();
  do {
    stream_.next_out = reinterpret_cast<Bytef*>(packed_.data());
    stream_.avail_out = packed_.size();
    if (deflate(&stream_, flush) == Z_STREAM_ERROR) return false;
    out_.write(packed_.data(), packed_.size() - stream_.avail_out);
  } while (stream_.avail_out == 0);
  setp(pbase(), epptr());
  return out_.good();
}

}  // namespace benchwatch::cli
