// The small process that starts, times and ends the measured ones.
#ifndef CLIENTS_MEASURE_SUPERVISOR_H_
#define CLIENTS_MEASURE_SUPERVISOR_H_

namespace benchwatch::measure {

// Answers each request on `socket` with an ending, once the process's whole
// group is gone. When the other end closes, it ends what is running and exits.
[[noreturn]] void Supervise(int socket);

}  // namespace benchwatch::measure

#endif  // CLIENTS_MEASURE_SUPERVISOR_H_
