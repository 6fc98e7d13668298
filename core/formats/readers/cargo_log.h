// What cargo prints around the output of libtest and Criterion.
#ifndef CORE_FORMATS_READERS_CARGO_LOG_H_
#define CORE_FORMATS_READERS_CARGO_LOG_H_

#include <optional>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "core/formats/collector.h"

namespace benchwatch::formats {

class CargoLog {
 public:
  // Takes in the next line. If that says that a build or a target failed, and
  // no benchmark is known to be the cause, returns the name for the failure.
  std::optional<Name> Read(absl::string_view text);

  // The series of the current target's next benchmark, without a unit.
  Name TakeName(const std::string& benchmark);
  // One of the current target's benchmarks has been recorded as failed.
  void NoteFailure() { failure_noted_ = true; }
  // True if the current target printed Criterion's own text.
  bool runs_criterion() const { return runs_criterion_; }

 private:
  void StartTarget(const std::string& target, const std::string& hash);

  std::string target_;
  absl::flat_hash_set<std::string> programs_;
  DistinctNames names_;
  bool failure_noted_ = false;
  bool runs_criterion_ = false;
};

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_READERS_CARGO_LOG_H_
