// Passes each call's deadline on to the database.
#ifndef SERVICES_RUNTIME_CALL_DEADLINES_H_
#define SERVICES_RUNTIME_CALL_DEADLINES_H_

#include "grpcpp/server_builder.h"

namespace benchwatch::runtime {

// Makes a call's deadline that of the thread which runs its handler.
void ApplyCallDeadlines(grpc::ServerBuilder& builder);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_CALL_DEADLINES_H_
