#include "services/runtime/incoming_call.h"

#include <utility>

#include "api/client/generic_call.h"

namespace benchwatch::runtime {

std::unique_ptr<IncomingCall> IncomingCall::Accept(
    grpc::AsyncGenericService& service, grpc::ServerCompletionQueue& arrivals) {
  auto call = std::make_unique<IncomingCall>();
  service.RequestCall(&call->context_, &call->stream_, &call->queue_, &arrivals,
                      call.get());
  call->open_ = client::AwaitOperation(arrivals);
  return call->open_ ? std::move(call) : nullptr;
}

IncomingCall::~IncomingCall() {
  if (open_) context_.TryCancel();
  // Waits for gRPC's own last operation, which notes that the call has closed.
  queue_.Shutdown();
  client::AwaitOperation(queue_);
}

bool IncomingCall::Read(grpc::ByteBuffer* request) {
  stream_.Read(request, this);
  return client::AwaitOperation(queue_);
}

bool IncomingCall::Write(const grpc::ByteBuffer& response) {
  stream_.Write(response, this);
  return client::AwaitOperation(queue_);
}

void IncomingCall::Finish(const grpc::Status& status) {
  stream_.Finish(status, this);
  client::AwaitOperation(queue_);
  open_ = false;
}

}  // namespace benchwatch::runtime
