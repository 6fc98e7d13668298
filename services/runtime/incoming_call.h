// The server's end of a call to any method, as blocking reads and writes of
// unparsed messages. gRPC's generic service is asynchronous only, so this waits
// for each of its operations.
#ifndef SERVICES_RUNTIME_INCOMING_CALL_H_
#define SERVICES_RUNTIME_INCOMING_CALL_H_

#include <memory>

#include "grpcpp/completion_queue.h"
#include "grpcpp/generic/async_generic_service.h"
#include "grpcpp/support/byte_buffer.h"
#include "grpcpp/support/status.h"

namespace benchwatch::runtime {

class IncomingCall {
 public:
  // Waits for the next call. Null once the server shuts down.
  static std::unique_ptr<IncomingCall> Accept(
      grpc::AsyncGenericService& service,
      grpc::ServerCompletionQueue& arrivals);

  // Cancels the call unless it is finished.
  ~IncomingCall();

  grpc::GenericServerContext& context() { return context_; }

  // Both return false once the stream has ended.
  bool Read(grpc::ByteBuffer* request);
  bool Write(const grpc::ByteBuffer& response);

  void Finish(const grpc::Status& status);

 private:
  grpc::CompletionQueue queue_;
  grpc::GenericServerContext context_;
  grpc::GenericServerAsyncReaderWriter stream_{&context_};
  bool open_ = false;
};

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_INCOMING_CALL_H_
