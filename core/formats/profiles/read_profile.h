// Reading a profiler's output. Each reader takes gzip too, needs bounded memory
// however long the input is, and gives a valid profile that names no benchmark.
#ifndef CORE_FORMATS_PROFILES_READ_PROFILE_H_
#define CORE_FORMATS_PROFILES_READ_PROFILE_H_

#include <istream>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "benchwatch/v1/profile.pb.h"

namespace benchwatch::formats {

// What a reader found.
struct ProfileFile {
  v1::Profile profile;
  // What was dropped or assumed.
  std::vector<std::string> warnings;
};

// The start of an input, decoded.
struct InputStart {
  std::string bytes;
  // Its first lines, trimmed, without the blank ones and those that start
  // with '#'.
  std::vector<std::string> lines;
};

struct ProfileFormat {
  // What --format takes.
  absl::string_view name;
  bool (*matches)(const InputStart& start);
  absl::StatusOr<ProfileFile> (*read)(std::istream& input);
};

// "main;parse;copy 12", from stackcollapse, py-spy, async-profiler and others.
// The unit is "samples".
extern const ProfileFormat kFoldedStacks;
// What `perf script` prints, with call stacks or without. The unit is "s" for
// cpu-clock and task-clock, and else the event's name.
extern const ProfileFormat kPerfScript;
// The files of callgrind and cachegrind. The unit of Ir is "instructions", and
// the counts are exact. Callgrind records calls and not stacks, so a function's
// cost is split between its callers by what each call cost in all. With
// --separate-callers=2, the split between direct callers is exact.
extern const ProfileFormat kCallgrind;
// Go's and others' profile.proto.
extern const ProfileFormat kPprof;

absl::Span<const ProfileFormat* const> ProfileFormats();

// The format of the file that starts with these bytes, or null.
const ProfileFormat* DetectProfileFormat(absl::string_view start);

// Errors are InvalidArgument. An input without any cost is one.
absl::StatusOr<ProfileFile> ReadProfile(std::istream& input,
                                        const ProfileFormat& format);

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_PROFILES_READ_PROFILE_H_
