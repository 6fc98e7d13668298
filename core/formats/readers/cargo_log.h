// What cargo prints around the output of Rust's benchmark harnesses.
#ifndef CORE_FORMATS_READERS_CARGO_LOG_H_
#define CORE_FORMATS_READERS_CARGO_LOG_H_

#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "core/formats/collector.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/affixes.h"

namespace benchwatch::formats {

// Each harness's reader has one. So that a failure is recorded once, it goes to
// the reader of the harness that the target uses, and by default to libtest's.
class CargoLog {
 public:
  CargoLog(const LogFormat& own, Collector& out) : own_(own), out_(out) {}

  // Takes in the next line. Returns true if that says that a build or a target
  // failed, and records the failure unless a benchmark is known to be the
  // cause.
  bool Read(absl::string_view text);

  // The series of the current target's next benchmark, without a unit.
  Name TakeName(const std::string& benchmark);
  // The same for a harness that prints its target's name itself.
  Name TakeName(const Name& name) { return names_.Take(name); }
  // One of the current target's benchmarks has been recorded as failed.
  void NoteFailure() { failure_noted_ = true; }

 private:
  void StartTarget(const std::string& target, const std::string& hash);
  void Fail(const std::string& suite, const char* step,
            absl::string_view output);

  const LogFormat& own_;
  Collector& out_;
  // The one that the current target uses.
  const LogFormat* running_ = &kLibtest;
  std::string target_;
  absl::flat_hash_set<std::string> programs_;
  DistinctNames names_;
  bool failure_noted_ = false;
};

inline bool IsCargoBenchFailure(absl::string_view text) {
  return HasPrefix(text, "error: bench failed");
}

inline bool IsDivanHeading(absl::string_view text) {
  return HasSuffix(text, "│ iters");
}

inline bool IsCallgrindRunnerError(absl::string_view text) {
  return HasPrefix(text, "iai_callgrind_runner: Error") ||
         HasPrefix(text, "gungraun_runner: Error");
}

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_READERS_CARGO_LOG_H_
