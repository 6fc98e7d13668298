// Runs a command under valgrind's callgrind, and reads its counts.
#ifndef CLIENTS_MEASURE_CALLGRIND_H_
#define CLIENTS_MEASURE_CALLGRIND_H_

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "clients/measure/temporary_folder.h"
#include "clients/measure/trial.h"

namespace benchwatch::measure {

// Callgrind writes a file, a dump, whenever it is told to and when a process
// ends. Each holds what was executed since the one before.
using Dumps = std::vector<std::filesystem::path>;

// The instructions in all of them.
double CountInstructions(const Dumps& dumps);

// The dumps of one command. They are deleted with this.
class Callgrind {
 public:
  enum class Scope {
    // All that the command and its descendants execute.
    kCommand,
    // The timed loops of Google Benchmark.
    kLoops
  };

  // Puts valgrind in front of the plan's command. A hindered process is slowed
  // further by simulating caches, which changes no count.
  static absl::StatusOr<Callgrind> Wrap(Scope scope, TrialPlan& plan);

  // For Scope::kCommand.
  Dumps AllDumps() const;
  // For Scope::kLoops: the last loop, which ran in that many threads. Empty if
  // the program has no symbols by which to find it.
  Dumps DumpsOfLastLoop(int threads) const;
  // The end of valgrind's own messages.
  std::string Messages() const;

 private:
  explicit Callgrind(TemporaryFolder folder) : folder_(std::move(folder)) {}

  TemporaryFolder folder_;
};

}  // namespace benchwatch::measure

#endif  // CLIENTS_MEASURE_CALLGRIND_H_
