// Tells the storage layer which call each handler's thread is serving.
#ifndef SERVICES_RUNTIME_HANDLER_THREADS_H_
#define SERVICES_RUNTIME_HANDLER_THREADS_H_

#include "grpcpp/server_builder.h"

namespace benchwatch::runtime {

// The metadata in which the authorizing proxy names a call's project to its
// handler.
inline constexpr char kCallProjectKey[] = "benchwatch-project-bin";

// Gives the thread that runs a handler the call's deadline, its project and a
// way to tell that it was cancelled.
void BindCallsToThreads(grpc::ServerBuilder& builder);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_HANDLER_THREADS_H_
