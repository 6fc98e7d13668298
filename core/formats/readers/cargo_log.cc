#include "core/formats/readers/cargo_log.h"

#include <utility>

#include "absl/strings/match.h"
#include "core/formats/syntax/match.h"

namespace benchwatch::formats {

std::optional<Name> CargoLog::Read(absl::string_view text) {
  static const LazyRE2 kRunning = {
      R"(Running .*[/\\]([\w-]+)-([0-9a-f]{16})(?:\.exe)?\b.*)"};
  static const LazyRE2 kBuildFailed = {
      R"(error: (?:[Cc]ould not compile|failed to run custom build command for) `([\w-]+).*)"};
  std::string name;
  std::string hash;
  if (absl::StartsWith(text, "Running ")) {
    if (Matches(text, kRunning, &name, &hash)) StartTarget(name, hash);
  } else if (absl::StartsWith(text, "Benchmarking ")) {
    runs_criterion_ = true;
  } else if (absl::StartsWith(text, "error: bench failed")) {
    if (std::exchange(failure_noted_, false)) return std::nullopt;
    return Name{.suite = target_, .benchmark = "cargo bench", .metric = "time"};
  } else if (absl::StartsWith(text, "error: ") &&
             Matches(text, kBuildFailed, &name)) {
    return Name{.suite = name, .benchmark = "cargo build", .metric = "time"};
  }
  return std::nullopt;
}

Name CargoLog::TakeName(const std::string& benchmark) {
  return names_.Take(
      {.suite = target_, .benchmark = benchmark, .metric = "time"});
}

void CargoLog::StartTarget(const std::string& target, const std::string& hash) {
  // A program that comes again starts another trial of all benchmarks.
  if (!programs_.insert(target + hash).second) {
    programs_ = {target + hash};
    names_ = {};
  }
  target_ = target;
  failure_noted_ = runs_criterion_ = false;
}

}  // namespace benchwatch::formats
