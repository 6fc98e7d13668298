// Runs processes one at a time, and measures them.
#ifndef CLIENTS_MEASURE_LAUNCHER_H_
#define CLIENTS_MEASURE_LAUNCHER_H_

#include <sys/types.h>

#include <functional>
#include <memory>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "clients/measure/descriptor.h"
#include "clients/measure/process.h"

namespace benchwatch::measure {

enum class Stream { kOut, kErr };

// Either may be empty.
struct Listener {
  // Gets what the process prints, as it arrives.
  std::function<void(Stream, absl::string_view)> on_output;
  // Called a few times a second.
  std::function<void()> on_tick;
};

// Linux counts the memory that a process had when it was forked towards its
// peak. So the processes are forked by a supervisor that stays small, which
// also ends them if this program is killed.
class Launcher {
 public:
  // Call this early: before the program has threads, and before it has grown.
  static absl::StatusOr<std::unique_ptr<Launcher>> Start();
  ~Launcher();

  // Runs `process` in a group of its own, with empty input. When this returns,
  // the whole group is gone: SIGTERM, and two seconds later SIGKILL, end what
  // outlasts the process, its time-out, or an interrupt.
  //
  // InvalidArgument if it cannot be started. Cancelled if Interrupted(), after
  // which the launcher is of no more use.
  absl::StatusOr<ProcessResult> Run(const Process& process,
                                    const Listener& listener);

 private:
  Launcher(pid_t supervisor, Descriptor socket);

  pid_t supervisor_;
  Descriptor socket_;
};

}  // namespace benchwatch::measure

#endif  // CLIENTS_MEASURE_LAUNCHER_H_
