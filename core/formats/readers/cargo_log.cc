#include "core/formats/readers/cargo_log.h"

#include <utility>

#include "core/formats/syntax/affixes.h"
#include "core/formats/syntax/match.h"

namespace benchwatch::formats {

bool CargoLog::Read(absl::string_view text) {
  static const LazyRE2 kRunning = {
      R"(Running .*[/\\]([\w-]+)-([0-9a-f]{16})(?:\.exe)?\b.*)"};
  static const LazyRE2 kBuildFailed = {
      R"(error: (?:[Cc]ould not compile|failed to run custom build command for) `([\w-]+).*)"};
  std::string name;
  std::string hash;
  if (HasPrefix(text, "Running ")) {
    if (Matches(text, kRunning, &name, &hash)) StartTarget(name, hash);
  } else if (HasPrefix(text, "Benchmarking ")) {
    running_ = &kCriterion;
  } else if (IsDivanHeading(text)) {
    running_ = &kDivan;
  } else if (IsCallgrindRunnerError(text) ||
             HasPrefix(text, "Instructions:  ")) {
    running_ = &kIaiCallgrind;
  } else if (IsCargoBenchFailure(text)) {
    if (!std::exchange(failure_noted_, false)) {
      Fail(target_, "cargo bench", text);
    }
    return true;
  } else if (HasPrefix(text, "error: ") && Matches(text, kBuildFailed, &name)) {
    Fail(name, "cargo build", text);
    return true;
  }
  return false;
}

void CargoLog::Fail(const std::string& suite, const char* step,
                    absl::string_view output) {
  // With --format, no other reader is there to do it.
  if (running_ != &own_ && out_.options().format.empty()) return;
  out_.AddOutcome(
      {.suite = suite, .benchmark = step, .metric = "time", .unit = "s"},
      v1::STATUS_FAILED, output);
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
  failure_noted_ = false;
  running_ = &kLibtest;
}

}  // namespace benchwatch::formats
