#include "clients/measure/capture.h"

#include <unistd.h>

#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "clients/measure/descriptor.h"
#include "core/model/text.h"

namespace benchwatch::measure {

void Tail::Append(absl::string_view text) {
  absl::StrAppend(&text_, text);
  if (text_.size() > 4 * kBytes) text_.erase(0, text_.size() - 2 * kBytes);
}

std::string Tail::Text() const {
  absl::string_view text = text_;
  if (text.size() > kBytes) {
    text.remove_prefix(text.size() - kBytes);
    const size_t line_end = text.find('\n');
    if (line_end < kBytes / 2) text.remove_prefix(line_end + 1);
  }
  return model::ToStorableText(text);
}

std::string ScratchFolder() {
  const char* chosen = std::getenv("TMPDIR");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  return access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

void Spool::Open() {
  folder_ = ScratchFolder();
  std::string path = folder_ + "/benchwatch-XXXXXX";
  const Descriptor created(mkstemp(path.data()));
  if (created.get() < 0) return;
  file_.open(path, std::ios::in | std::ios::out | std::ios::binary);
  unlink(path.c_str());
}

void Spool::Append(absl::string_view text) {
  if (folder_.empty()) Open();
  bytes_ += text.size();
  if (bytes_ <= max_bytes_) file_.write(text.data(), text.size());
}

absl::StatusOr<std::istream*> Spool::Rewind() {
  if (bytes_ > max_bytes_) {
    return absl::ResourceExhaustedError(
        absl::StrCat("output beyond ", max_bytes_ >> 20,
                     " MiB is searched for results only with --results -"));
  }
  if (!file_.flush() || !file_.seekg(0)) {
    return absl::ResourceExhaustedError(
        absl::StrCat("cannot keep the command's output in ",
                     model::Quote(folder_), "; set TMPDIR to another folder"));
  }
  return &file_;
}

}  // namespace benchwatch::measure
