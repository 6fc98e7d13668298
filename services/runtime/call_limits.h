// Caps the calls that a process has open, as each costs threads and buffers.
#ifndef SERVICES_RUNTIME_CALL_LIMITS_H_
#define SERVICES_RUNTIME_CALL_LIMITS_H_

#include "storage/database/fair_pool.h"

namespace benchwatch::runtime {

// A call takes one place. If there is none, it is refused and does not wait.
struct CallLimits {
  // Until its first request has arrived and named its project.
  storage::FairPool arriving{
      {.capacity = 512, .busy_message = "too many calls are arriving"}};
  // gRPC buffers 2 MiB for each that waits, and has 256 MiB for all calls.
  storage::FairPool uploads{
      {.capacity = 64, .busy_message = "too many uploads are waiting"}};
  // A reader, who may have no token, sends runs that take memory to parse.
  storage::FairPool large_reads{
      {.capacity = 8, .busy_message = "too many files are being compared"}};
  storage::FairPool others{
      {.capacity = 256, .busy_message = "too many calls are waiting"}};
};

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_CALL_LIMITS_H_
