#include "services/runtime/forwarder.h"

#include <deque>

#include "absl/strings/str_cat.h"
#include "core/model/reason.h"
#include "google/protobuf/descriptor.h"
#include "grpcpp/client_context.h"
#include "grpcpp/impl/rpc_service_method.h"
#include "grpcpp/support/byte_buffer.h"
#include "grpcpp/support/method_handler.h"
#include "grpcpp/support/sync_stream.h"
#include "services/runtime/rpc.h"

namespace benchwatch::runtime {
namespace {

// Registers its methods as generated code does. On the wire every kind of call
// is a two-way stream, so one handler serves them all.
class Forwarder : public grpc::Service {
 public:
  Forwarder(const google::protobuf::ServiceDescriptor& service, Peers& peers)
      : service_(service.full_name()), peers_(peers) {
    for (int i = 0; i < service.method_count(); ++i) {
      const char* path = paths_
                             .emplace_back(absl::StrCat(
                                 "/", service_, "/", service.method(i)->name()))
                             .c_str();
      const auto handler = [path](Forwarder* self, grpc::ServerContext* context,
                                  Stream* stream) {
        return self->Forward(path, context, stream);
      };
      AddMethod(new grpc::internal::RpcServiceMethod(
          path, kKind,
          new grpc::internal::BidiStreamingHandler<Forwarder, Bytes, Bytes>(
              handler, this)));
    }
  }

 private:
  using Bytes = grpc::ByteBuffer;
  using Stream = grpc::ServerReaderWriter<Bytes, Bytes>;
  static constexpr auto kKind = grpc::internal::RpcMethod::BIDI_STREAMING;
  static constexpr char kForwardedKey[] = "benchwatch-forwarded";

  // No method of the API answers before its last request.
  grpc::Status Forward(const char* path, grpc::ServerContext* context,
                       Stream* caller) {
    // A stale address could lead to another stand-in, and round in a circle.
    if (context->client_metadata().contains(kForwardedKey)) {
      return Answer(context, absl::UnavailableError(service_ + " has moved"));
    }
    const auto channel = peers_.ChannelTo(service_);
    if (!channel.ok()) return Answer(context, channel.status());
    const auto onward = grpc::ClientContext::FromServerContext(*context);
    onward->AddMetadata(kForwardedKey, "1");
    const std::unique_ptr<grpc::ClientReaderWriter<Bytes, Bytes>> callee(
        grpc::internal::ClientReaderWriterFactory<Bytes, Bytes>::Create(
            channel->get(), grpc::internal::RpcMethod(path, kKind),
            onward.get()));

    Bytes message;
    while (caller->Read(&message) && callee->Write(message)) {
    }
    callee->WritesDone();
    while (callee->Read(&message)) {
      if (!caller->Write(message)) onward->TryCancel();
    }
    grpc::Status status = callee->Finish();
    const auto& trailers = onward->GetServerTrailingMetadata();
    const auto reason = trailers.find(model::kReasonKey);
    if (reason == trailers.end()) return Answer(context, FromGrpc(status));
    context->AddTrailingMetadata(
        model::kReasonKey, {reason->second.data(), reason->second.size()});
    return status;
  }

  const std::string service_;
  Peers& peers_;
  // gRPC keeps pointers to them.
  std::deque<std::string> paths_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeForwarder(const std::string& service,
                                             Peers& peers) {
  return std::make_unique<Forwarder>(
      *google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(
          service),
      peers);
}

}  // namespace benchwatch::runtime
