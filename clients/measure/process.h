// A process to be measured, and how it ended.
#ifndef CLIENTS_MEASURE_PROCESS_H_
#define CLIENTS_MEASURE_PROCESS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"

namespace benchwatch::measure {

// An event of perf_event_open(2).
struct PerfEvent {
  uint32_t type = 0;
  uint64_t config = 0;
};

struct Process {
  // The program, looked up in PATH, and its arguments. No shell reads them.
  std::vector<std::string> words;
  std::string directory = ".";
  // "NAME=VALUE", beside the variables that it inherits. "NAME" removes one.
  std::vector<std::string> variables;
  absl::Duration timeout = absl::InfiniteDuration();
  // An event to count in it and in its descendants.
  std::optional<PerfEvent> event;
  // Stops it for half of the time, which shows whether its work is fixed.
  bool hindered = false;
};

struct ProcessResult {
  // The errno with which it failed to start, or 0.
  int start_error = 0;
  // The signal that ended it, or else 0 and its exit status.
  int signal = 0;
  int exit_code = 0;
  bool timed_out = false;
  // True if it exited while others of its group went on running.
  bool left_processes = false;
  absl::Duration wall_time;
  // User and system time, with that of the descendants that were waited for.
  absl::Duration cpu_time;
  // The largest resident set of any one of those processes.
  int64_t peak_bytes = 0;
  // How often the process's `event` occurred, if it could be counted.
  std::optional<uint64_t> events;
};

}  // namespace benchwatch::measure

#endif  // CLIENTS_MEASURE_PROCESS_H_
