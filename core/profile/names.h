// Functions' names as people read them.
#ifndef CORE_PROFILE_NAMES_H_
#define CORE_PROFILE_NAMES_H_

#include <string>

#include "absl/strings/string_view.h"

namespace benchwatch::profile {

// These stand in a stack where no function's name can.
inline constexpr absl::string_view kUnknownFunction = "[unknown]";
inline constexpr absl::string_view kOtherFunctions = "[other functions]";
inline constexpr absl::string_view kOtherCallers = "[other callers]";

bool IsPlaceholder(absl::string_view name);

// The name for code without symbols in the file at `path`: "[libz.so.1]".
std::string NameOfObject(absl::string_view path);

// Demangles a symbol of C++ or Rust. Then drops what is long or differs from
// build to build: the return type, template arguments, parameters, the suffixes
// of a compiler's clones, offsets, line numbers and Go's import paths. So
// overloads share a name. The result is storable text that fits a profile.
std::string ReadableName(absl::string_view symbol);

// True for a readable name from a language's own library or runtime.
bool IsLibraryFunction(absl::string_view name);

}  // namespace benchwatch::profile

#endif  // CORE_PROFILE_NAMES_H_
