// Compresses what is written to a stream, as it comes.
#ifndef CLIENTS_CLI_FILES_GZIP_BUFFER_H_
#define CLIENTS_CLI_FILES_GZIP_BUFFER_H_

#include <zlib.h>

#include <ostream>
#include <streambuf>
#include <vector>

namespace benchwatch::cli {

// Passes gzip data on to `out`. Flushing the stream costs no compression.
class GzipBuffer : public std::streambuf {
 public:
  explicit GzipBuffer(std::ostream& out);
  GzipBuffer(const GzipBuffer&) = delete;
  GzipBuffer& operator=(const GzipBuffer&) = delete;
  ~GzipBuffer() override;

  // Without this the data is cut off. False if it could not all be written.
  bool Finish();

 protected:
  int_type overflow(int_type next) override;

 private:
  static constexpr int kBufferBytes = 64 << 10;

  bool Compress(int flush);

  std::ostream& out_;
  z_stream stream_{};
  std::vector<char> plain_ = std::vector<char>(kBufferBytes);
  std::vector<char> packed_ = std::vector<char>(kBufferBytes);
};

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_FILES_GZIP_BUFFER_H_
