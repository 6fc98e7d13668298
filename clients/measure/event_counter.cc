#include "clients/measure/event_counter.h"

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace benchwatch::measure {

EventCounter::EventCounter(PerfEvent event) {
  perf_event_attr attributes = {};
  attributes.size = sizeof attributes;
  attributes.type = event.type;
  attributes.config = event.config;
  attributes.read_format =
      PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  // The caller's own counter stays off. Each child gets a copy, which its exec
  // turns on, and which is added to this one.
  attributes.disabled = 1;
  attributes.inherit = 1;
  attributes.enable_on_exec = 1;
  attributes.exclude_kernel = 1;
  attributes.exclude_hv = 1;
  event_ = Descriptor(static_cast<int>(
      syscall(SYS_perf_event_open, &attributes, /*pid=*/0, /*cpu=*/-1,
              /*group_fd=*/-1, PERF_FLAG_FD_CLOEXEC)));
}

std::optional<uint64_t> EventCounter::Read() const {
  struct {
    uint64_t count;
    uint64_t time_enabled;
    uint64_t time_running;
  } reading = {};
  if (read(event_.get(), &reading, sizeof reading) != sizeof reading ||
      reading.time_running < reading.time_enabled) {
    return std::nullopt;
  }
  return reading.count;
}

}  // namespace benchwatch::measure
