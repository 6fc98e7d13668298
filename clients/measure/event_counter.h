// Counts an event of the processor or the kernel, with perf_event_open(2).
#ifndef CLIENTS_MEASURE_EVENT_COUNTER_H_
#define CLIENTS_MEASURE_EVENT_COUNTER_H_

#include <cstdint>
#include <optional>

#include "clients/measure/descriptor.h"
#include "clients/measure/process.h"

namespace benchwatch::measure {

// It counts in user space, in the children that the caller forks from now on,
// from their exec on, and in all of their threads and descendants.
class EventCounter {
 public:
  explicit EventCounter(PerfEvent event);

  // Nothing if the event cannot be counted here, or had to take turns with
  // others on the processor's counters: the kernel's estimate is no count.
  std::optional<uint64_t> Read() const;

 private:
  Descriptor event_;
};

}  // namespace benchwatch::measure

#endif  // CLIENTS_MEASURE_EVENT_COUNTER_H_
