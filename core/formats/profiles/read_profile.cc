#include "core/formats/profiles/read_profile.h"

#include <sstream>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/formats/syntax/decoder.h"
#include "core/formats/syntax/lines.h"
#include "core/model/status_macros.h"
#include "core/model/validate.h"

namespace benchwatch::formats {
namespace {

// Errors are left to the reader: the start of a gzip file is always cut off.
InputStart DecodeStart(absl::string_view raw) {
  constexpr size_t kEnoughBytes = 64 << 10;
  constexpr size_t kEnoughLines = 40;
  InputStart start;
  std::istringstream input{std::string(raw)};
  Decode(input, [&](absl::string_view chunk) {
    absl::StrAppend(&start.bytes, chunk);
    return start.bytes.size() < kEnoughBytes ? absl::OkStatus()
                                             : absl::CancelledError();
  }).IgnoreError();
  std::istringstream text(start.bytes);
  ForEachLine(text, [&](const Line& line) {
    if (!line.trimmed.empty() && line.trimmed[0] != '#') {
      start.lines.emplace_back(line.trimmed);
    }
    return start.lines.size() < kEnoughLines ? absl::OkStatus()
                                             : absl::CancelledError();
  }).IgnoreError();
  return start;
}

}  // namespace

absl::Span<const ProfileFormat* const> ProfileFormats() {
  static constexpr const ProfileFormat* kAll[] = {&kPprof, &kCallgrind,
                                                  &kPerfScript, &kFoldedStacks};
  return kAll;
}

const ProfileFormat* DetectProfileFormat(absl::string_view start) {
  // Most inputs are JSON or XML, and need not be decoded twice.
  for (const char* document : {"{\"", "{\n", "<?xml"}) {
    if (absl::StartsWith(start, document)) return nullptr;
  }
  const InputStart decoded = DecodeStart(start);
  for (const ProfileFormat* format : ProfileFormats()) {
    if (format->matches(decoded)) return format;
  }
  return nullptr;
}

absl::StatusOr<ProfileFile> ReadProfile(std::istream& input,
                                        const ProfileFormat& format) {
  ASSIGN_OR_RETURN(ProfileFile file, format.read(input));
  if (file.profile.node_costs().empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("found no samples in the format ", format.name,
                     "; check that the profiler ran, and for long enough"));
  }
  RETURN_IF_ERROR(model::ValidateProfile(file.profile));
  return file;
}

}  // namespace benchwatch::formats
