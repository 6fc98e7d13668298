// The messages between a Launcher and its supervisor, over a Unix socket. Both
// ends are the same program, so structures travel as their bytes.
#ifndef CLIENTS_MEASURE_CHANNEL_H_
#define CLIENTS_MEASURE_CHANNEL_H_

#include <optional>

#include "clients/measure/descriptor.h"
#include "clients/measure/process.h"

namespace benchwatch::measure {

struct Request {
  Process process;
  // Its standard output and standard error.
  Descriptor out;
  Descriptor err;
};

// These give false or nothing when the other end is gone.
bool SendRequest(int socket, const Request& request);
std::optional<Request> ReceiveRequest(int socket);
bool SendProcessResult(int socket, const ProcessResult& ending);
std::optional<ProcessResult> ReceiveProcessResult(int socket);

}  // namespace benchwatch::measure

#endif  // CLIENTS_MEASURE_CHANNEL_H_
