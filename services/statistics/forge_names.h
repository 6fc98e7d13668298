// Tags and branches that only the forge knows, such as a tag that was made
// after its commit was measured.
#ifndef SERVICES_STATISTICS_FORGE_NAMES_H_
#define SERVICES_STATISTICS_FORGE_NAMES_H_

#include <initializer_list>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "services/runtime/runtime.h"

namespace benchwatch::statistics {

// Calls `ask`. If that finds nothing, this replaces each of `names` that no run
// has reported by the commit that the forge has for it, and calls it again.
absl::Status AskWithForgeNames(runtime::Runtime& runtime,
                               const std::string& project,
                               std::initializer_list<std::string*> names,
                               absl::FunctionRef<absl::Status()> ask);

}  // namespace benchwatch::statistics

#endif  // SERVICES_STATISTICS_FORGE_NAMES_H_
