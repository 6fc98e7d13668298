// Lets the start of a stream be looked at, even if it cannot seek.
#ifndef CORE_FORMATS_SYNTAX_PEEK_BUFFER_H_
#define CORE_FORMATS_SYNTAX_PEEK_BUFFER_H_

#include <array>
#include <istream>
#include <memory>
#include <streambuf>

#include "absl/strings/string_view.h"

namespace benchwatch::formats {

class PeekBuffer : public std::streambuf {
 public:
  explicit PeekBuffer(std::istream& source) : source_(source) {}

  // The bytes that come next, without taking them. At the start these are the
  // first 64 KiB.
  absl::string_view Peek() {
    sgetc();
    return {gptr(), static_cast<size_t>(egptr() - gptr())};
  }

 protected:
  int_type underflow() override {
    char* begin = bytes_->data();
    source_.read(begin, sizeof(Bytes));
    setg(begin, begin, begin + source_.gcount());
    return source_.gcount() == 0 ? traits_type::eof()
                                 : traits_type::to_int_type(*begin);
  }

 private:
  using Bytes = std::array<char, 64 << 10>;

  std::istream& source_;
  std::unique_ptr<Bytes> bytes_ = std::make_unique_for_overwrite<Bytes>();
};

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_SYNTAX_PEEK_BUFFER_H_
