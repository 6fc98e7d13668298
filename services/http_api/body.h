// A request's body, received in full before any of it is parsed.
#ifndef SERVICES_HTTP_API_BODY_H_
#define SERVICES_HTTP_API_BODY_H_

#include <cstdint>
#include <ext/stdio_sync_filebuf.h>
#include <istream>
#include <optional>

#include "absl/status/statusor.h"
#include "core/model/unnamed_file.h"
#include "services/http_api/call.h"
#include "storage/database/fair_pool.h"

namespace benchwatch::http_api {

class Body {
 public:
  explicit Body(Call& call)
      : call_(call),
        disk_(call.resources().disk, call.account()),
        memory_(call.resources().parsing, call.account()) {}

  // Takes the body into a temporary file. One that is announced as larger than
  // the limit is refused unread.
  absl::Status Receive(int most_mebibytes);

  int64_t size() const { return size_; }
  int64_t longest_line() const { return longest_line_; }

  // Waits until there is memory to parse that many bytes of text at once. It
  // is held for as long as the body lives.
  absl::Status ReserveMemory(int64_t text_bytes);

  // The body from its start. Receive must have succeeded.
  std::istream& Rewind();

 private:
  void CountLines(absl::string_view piece);

  Call& call_;
  storage::FairPool::Share disk_;
  storage::FairPool::Share memory_;
  model::OpenFile file_;
  std::optional<__gnu_cxx::stdio_sync_filebuf<char>> buffer_;
  std::istream input_{nullptr};
  int64_t size_ = 0;
  int64_t longest_line_ = 0;
  int64_t last_line_ = 0;
};

// REQUEST_TOO_LARGE if `what`, such as "the body", is larger than the limit.
absl::Status RequireAtMost(int64_t bytes, int most_mebibytes,
                           absl::string_view what);

}  // namespace benchwatch::http_api

#endif  // SERVICES_HTTP_API_BODY_H_
