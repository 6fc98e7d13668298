// A blocking call to a method that is named at run time. gRPC's generic stub is
// asynchronous only, so this waits for each of its operations.
#ifndef API_CLIENT_GENERIC_CALL_H_
#define API_CLIENT_GENERIC_CALL_H_

#include <memory>
#include <string>

#include "grpcpp/channel.h"
#include "grpcpp/client_context.h"
#include "grpcpp/completion_queue.h"
#include "grpcpp/generic/generic_stub.h"

namespace benchwatch::client {

// Waits for the only pending operation of `queue`. True if it succeeded.
inline bool AwaitOperation(grpc::CompletionQueue& queue) {
  void* tag = nullptr;
  bool ok = false;
  return queue.Next(&tag, &ok) && ok;
}

// On the wire, every kind of method is a stream in both directions. Write the
// requests, read the responses, and then call Finish. Write and Read return
// false once the stream has ended. `Message` is a protobuf message, or
// grpc::ByteBuffer for bytes that are not parsed.
template <typename Message>
class GenericCall {
 public:
  // `path` is "/PACKAGE.SERVICE/METHOD". It and `context` must outlive the
  // call.
  GenericCall(const std::shared_ptr<grpc::Channel>& channel,
              const std::string& path, grpc::ClientContext& context) {
    // The metadata goes out with the first write, so there is nothing to await.
    context.set_initial_metadata_corked(true);
    stream_ = grpc::TemplatedGenericStub<Message, Message>(channel).PrepareCall(
        &context, path, &queue_);
    stream_->StartCall(this);
  }

  bool Write(const Message& request) {
    stream_->Write(request, this);
    return AwaitOperation(queue_);
  }

  // Write and WritesDone in one step.
  void WriteLast(const Message& request) {
    stream_->WriteLast(request, {}, this);
    AwaitOperation(queue_);
  }

  void WritesDone() {
    stream_->WritesDone(this);
    AwaitOperation(queue_);
  }

  bool Read(Message* response) {
    stream_->Read(response, this);
    return AwaitOperation(queue_);
  }

  grpc::Status Finish() {
    grpc::Status status;
    stream_->Finish(&status, this);
    AwaitOperation(queue_);
    return status;
  }

 private:
  grpc::CompletionQueue queue_;
  std::unique_ptr<grpc::ClientAsyncReaderWriter<Message, Message>> stream_;
};

}  // namespace benchwatch::client

#endif  // API_CLIENT_GENERIC_CALL_H_
