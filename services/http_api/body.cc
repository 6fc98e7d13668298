#include "services/http_api/body.h"

#include <algorithm>
#include <cstdio>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "services/runtime/temporary_file.h"

namespace benchwatch::http_api {

absl::Status RequireAtMost(int64_t bytes, int most_mebibytes,
                           absl::string_view what) {
  if (bytes <= int64_t{most_mebibytes} << 20) return absl::OkStatus();
  return model::WithReason(
      absl::InvalidArgumentError(absl::StrCat(
          what, " is larger than the limit of ", most_mebibytes,
          " MiB; send it in parts, or with the benchwatch client")),
      "REQUEST_TOO_LARGE");
}

absl::Status Body::Receive(int most_mebibytes) {
  if (int64_t announced = 0;
      absl::SimpleAtoi(call_.request().Header("Content-Length"), &announced)) {
    RETURN_IF_ERROR(RequireAtMost(announced, most_mebibytes, "the body"));
  }
  ASSIGN_OR_RETURN(file_, runtime::OpenTemporaryFile());
  while (true) {
    ASSIGN_OR_RETURN(const absl::string_view piece, call_.stream().Read());
    if (piece.empty()) break;
    size_ += std::ssize(piece);
    RETURN_IF_ERROR(RequireAtMost(size_, most_mebibytes, "the body"));
    RETURN_IF_ERROR(disk_.TryResize(size_));
    if (std::fwrite(piece.data(), 1, piece.size(), file_.get()) !=
        piece.size()) {
      return runtime::TemporaryFileFailure();
    }
    CountLines(piece);
  }
  if (std::fflush(file_.get()) != 0) return runtime::TemporaryFileFailure();
  input_.rdbuf(&buffer_.emplace(file_.get()));
  return absl::OkStatus();
}

void Body::CountLines(absl::string_view piece) {
  bool continues = true;
  for (const absl::string_view line : absl::StrSplit(piece, '\n')) {
    last_line_ = (continues ? last_line_ : 0) + std::ssize(line);
    longest_line_ = std::max(longest_line_, last_line_);
    continues = false;
  }
}

absl::Status Body::ReserveMemory(int64_t text_bytes) {
  // A document's tree and the messages made of it, for text full of numbers.
  constexpr int64_t kBytesPerByte = 16;
  // The usual request is smaller, and need not wait behind uploads.
  constexpr int64_t kNegligibleBytes = 16 << 10;
  return text_bytes <= kNegligibleBytes
             ? absl::OkStatus()
             : memory_.Resize(kBytesPerByte * text_bytes);
}

std::istream& Body::Rewind() {
  input_.clear();
  return input_.seekg(0);
}

}  // namespace benchwatch::http_api
