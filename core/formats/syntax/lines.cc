#include "core/formats/syntax/lines.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "core/formats/input_limits.h"
#include "core/formats/syntax/decoder.h"
#include "core/formats/syntax/match.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"

namespace benchwatch::formats {
namespace {

constexpr char kEscape = '\x1B';

bool IsPlainAscii(absl::string_view text) {
  bool plain = true;
  for (const char c : text) plain &= static_cast<int8_t>(c) > 0 && c != kEscape;
  return plain;
}

// The length of the terminal sequence that `text` starts with.
size_t EscapeLength(absl::string_view text) {
  if (text.size() < 2) return text.size();
  if (text[1] == ']' || text[1] == '_') {
    // A title, a link or a timestamp: up to a bell or the next sequence.
    return std::min(text.size(), text.find_first_of("\a\x1B", 2));
  }
  const char first_final = text[1] == '[' ? '@' : '0';
  size_t end = text[1] == '[' ? 2 : 1;
  while (end < text.size() && text[end] >= ' ' && text[end] < first_final)
    ++end;
  return std::min(text.size(), end + 1);
}

std::string WithoutTerminalCodes(absl::string_view text) {
  std::string clean;
  while (!text.empty()) {
    if (text[0] == kEscape) {
      text.remove_prefix(EscapeLength(text));
      continue;
    }
    if (text[0] != '\a') clean += text[0];
    text.remove_prefix(1);
  }
  return clean;
}

// Terminals, C buffers and rotated logs leave one run of NULs in a line. NULs
// in several places are not padding, and without them a name would be another.
void RemovePadding(std::string& text) {
  const size_t begin = text.find('\0');
  const size_t end = std::min(text.size(), text.find_first_not_of('\0', begin));
  if (begin < end && text.find('\0', end) == std::string::npos) {
    text.erase(begin, end - begin);
  }
}

// The length of the prefix with a timestamp that `text` starts with, or 0.
size_t PrefixLength(absl::string_view text) {
  static const LazyRE2 kPrefix = {
      // GitHub, Azure, GitLab with its stream's number, and most loggers.
      R"((?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?)"
      R"((?:Z|[-+]\d\d:?\d\d)?(?: \d\d[OE][ +]| |$))"
      // Jenkins, TeamCity, and loggers that add a level.
      R"(|\[(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?)"
      R"((?:Z|[-+]\d\d:?\d\d)?\](?:\[[A-Z]+\]|[ A-Za-z]:\t(?: \[Step [\d/]+\])?)? ?)"
      // `gh run view --log` puts the job and the step first.
      R"(|[^\t]+\t[^\t]+\t\x{FEFF}?\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z(?: |$))"};
  if (text.empty() || !(absl::ascii_isdigit(text[0]) || text[0] == '[' ||
                        absl::StrContains(text, '\t'))) {
    return 0;
  }
  re2::StringPiece prefix;
  return kPrefix->Match(Piece(text), 0, text.size(), RE2::ANCHOR_START, &prefix,
                        1)
             ? prefix.size()
             : 0;
}

// Buildkite hides milliseconds since 1970 in a terminal sequence.
absl::string_view BuildkiteTimestamp(absl::string_view raw) {
  if (!absl::ConsumePrefix(&raw, "\x1B_bk;t=")) return {};
  return raw.substr(0, raw.find('\a'));
}

class LineSplitter {
 public:
  explicit LineSplitter(absl::FunctionRef<absl::Status(const Line&)> consume)
      : consume_(consume) {}

  absl::Status Push(absl::string_view chunk) {
    size_t line_feed = chunk.find('\n');
    for (size_t at = 0; at < chunk.size();) {
      if (line_feed < at) line_feed = chunk.find('\n', at);
      absl::string_view part = chunk.substr(at, line_feed - at);
      part = part.substr(0, part.find('\r'));
      at += part.size();
      if (at == chunk.size()) return Hold(part);
      RETURN_IF_ERROR(EndLine(part, chunk[at++]));
    }
    return absl::OkStatus();
  }

  absl::Status Finish() {
    return held_.empty() ? absl::OkStatus() : Emit(held_, /*ends=*/true);
  }

 private:
  absl::Status Hold(absl::string_view part) {
    RETURN_IF_ERROR(EndReturns());
    held_.append(part.data(), part.size());
    if (held_.size() <= kMaxLineBytes) return absl::OkStatus();
    // The last character may be incomplete, so it waits for the next piece.
    size_t end = held_.size() - 1;
    while (end + 4 > held_.size() && (held_[end] & 0xC0) == 0x80) --end;
    absl::Status status =
        Emit(absl::string_view(held_).substr(0, end), /*ends=*/false);
    held_.erase(0, end);
    return status;
  }

  // CRLF ends one line, and so does the CRCRLF of a file converted twice.
  absl::Status EndLine(absl::string_view part, char end) {
    if (returns_ > 0 && part.empty()) {
      returns_ = end == '\r' ? returns_ + 1 : 0;
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(EndReturns());
    returns_ = end == '\r';
    if (held_.empty()) return Emit(part, /*ends=*/true);
    held_.append(part.data(), part.size());
    return Emit(std::exchange(held_, {}), /*ends=*/true);
  }

  // Where no line feed follows them, returns in a row end empty lines.
  absl::Status EndReturns() {
    for (; returns_ > 1; --returns_) RETURN_IF_ERROR(Emit("", /*ends=*/true));
    returns_ = 0;
    return absl::OkStatus();
  }

  absl::Status Emit(absl::string_view raw, bool ends) {
    Line line{.number = number_, .starts = starts_, .ends = ends};
    number_ += ends;
    starts_ = ends;
    std::string clean;
    if (!IsPlainAscii(raw)) {
      // Files that were joined have a byte-order mark each.
      if (line.starts) absl::ConsumePrefix(&raw, "\uFEFF");
      line.timestamp = BuildkiteTimestamp(raw);
      clean = WithoutTerminalCodes(raw);
      RemovePadding(clean);
      line.has_stray_bytes = !model::IsStorableText(clean);
      if (line.has_stray_bytes) clean = model::ToStorableText(clean);
      raw = clean;
    }
    const size_t prefix = line.starts ? PrefixLength(raw) : 0;
    if (prefix > 0) line.timestamp = raw.substr(0, prefix);
    line.with_prefix = raw;
    line.text = raw.substr(prefix);
    const std::string spaced =
        clean.empty() ? "" : absl::StrReplaceAll(line.text, {{"\u00A0", " "}});
    const absl::string_view untrimmed = clean.empty() ? line.text : spaced;
    line.trimmed = absl::StripAsciiWhitespace(untrimmed);
    line.indent = line.trimmed.data() - untrimmed.data();
    return consume_(line);
  }

  absl::FunctionRef<absl::Status(const Line&)> consume_;
  std::string held_;
  int64_t number_ = 1;
  bool starts_ = true;
  int64_t returns_ = 0;
};

}  // namespace

absl::Status ForEachLine(std::istream& input,
                         absl::FunctionRef<absl::Status(const Line&)> consume) {
  LineSplitter splitter(consume);
  RETURN_IF_ERROR(Decode(
      input, [&](absl::string_view chunk) { return splitter.Push(chunk); }));
  return splitter.Finish();
}

}  // namespace benchwatch::formats
