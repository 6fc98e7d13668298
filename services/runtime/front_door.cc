#include "services/runtime/front_door.h"

#include <deque>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "benchwatch/v1/method_options.pb.h"
#include "core/model/reason.h"
#include "core/model/validate.h"
#include "google/protobuf/descriptor.h"
#include "grpcpp/client_context.h"
#include "grpcpp/impl/rpc_service_method.h"
#include "grpcpp/support/byte_buffer.h"
#include "grpcpp/support/method_handler.h"
#include "grpcpp/support/sync_stream.h"
#include "services/runtime/handler_threads.h"
#include "services/runtime/rate_limiter.h"
#include "services/runtime/raw_request.h"
#include "services/runtime/rpc.h"

namespace benchwatch::runtime {
namespace {

using Bytes = grpc::ByteBuffer;

constexpr char kForwardedKey[] = "benchwatch-forwarded";

struct Method {
  std::string path;
  v1::Right needs;
  absl::Duration time_limit;
  RequestLimit request_limit;
  bool takes_stream;
};

Method DescribeMethod(const google::protobuf::MethodDescriptor& method) {
  const google::protobuf::MethodOptions& options = method.options();
  const auto option_or = [&options](const auto& option, int fallback) {
    return options.HasExtension(option) ? options.GetExtension(option)
                                        : fallback;
  };
  return {.path = absl::StrCat("/", method.service()->full_name(), "/",
                               method.name()),
          .needs = options.GetExtension(v1::needs),
          .time_limit = absl::Minutes(option_or(v1::time_limit_minutes, 2)),
          .request_limit = {method.input_type(),
                            option_or(v1::request_limit_mebibytes, 1)},
          .takes_stream = method.client_streaming()};
}

std::string SecretOfCall(const grpc::ServerContext& context) {
  const std::string header = MetadataOf(context, "authorization").value_or("");
  return std::string(absl::StripPrefix(header, "Bearer "));
}

// Registers its methods as generated code does. On the wire every kind of call
// is a two-way stream, so one handler serves them all.
class FrontDoor : public grpc::Service {
 public:
  FrontDoor(const google::protobuf::ServiceDescriptor& service,
            std::shared_ptr<grpc::Channel> handlers, Runtime& runtime)
      : service_(service.full_name()),
        handlers_(std::move(handlers)),
        address_key_(
            absl::AsciiStrToLower(runtime.config.client_address_header)),
        limits_(runtime.call_limits),
        guard_(runtime.guard),
        peers_(runtime.peers) {
    for (int i = 0; i < service.method_count(); ++i) {
      const Method& method =
          methods_.emplace_back(DescribeMethod(*service.method(i)));
      const auto handler = [&method](FrontDoor* self,
                                     grpc::ServerContext* context,
                                     Stream* stream) {
        return Answer(context, self->Serve(method, *context, *stream));
      };
      AddMethod(new grpc::internal::RpcServiceMethod(
          method.path.c_str(), kKind,
          new grpc::internal::BidiStreamingHandler<FrontDoor, Bytes, Bytes>(
              handler, this)));
    }
  }

 private:
  using Stream = grpc::ServerReaderWriter<Bytes, Bytes>;
  static constexpr auto kKind = grpc::internal::RpcMethod::BIDI_STREAMING;

  // The caller's host. Empty for a call from within this process.
  std::string OriginOf(const grpc::ServerContext& context) const {
    // From the network it is "ipv4:HOST:PORT" or "ipv6:[HOST]:PORT".
    const std::string peer = context.peer();
    if (!peer.starts_with("ipv")) return "";
    return OriginOfRequest(
        peer.substr(0, peer.rfind(':')),
        MetadataOf(context, address_key_.c_str()).value_or(""));
  }

  absl::StatusOr<Bytes> ReadFirst(const Identity& identity,
                                  const std::string& origin, Stream& stream) {
    const std::string own_project = identity.caller.project.value_or("");
    storage::FairPool::Share place(limits_.arriving,
                                   own_project.empty() ? origin : own_project);
    if (identity.right != v1::RIGHT_SERVICE)
      RETURN_IF_ERROR(place.TryResize(1));
    Bytes first;
    if (stream.Read(&first)) return first;
    return absl::InvalidArgumentError(
        "the call has no request, or one that is too large");
  }

  absl::Status Serve(const Method& method, grpc::ServerContext& context,
                     Stream& stream) {
    const std::string secret = SecretOfCall(context);
    const std::string origin = OriginOf(context);
    // A page's calls were counted with the page.
    ASSIGN_OR_RETURN(const Identity identity,
                     origin.empty() ? guard_.Identify(secret)
                                    : guard_.Admit(secret, origin));
    // An upload that no project would take is refused before it is read.
    if (method.needs != v1::RIGHT_READ) {
      RETURN_IF_ERROR(guard_.Require(identity, method.needs,
                                     identity.caller.project.value_or("")));
    }
    ASSIGN_OR_RETURN(Bytes first, ReadFirst(identity, origin, stream));
    RETURN_IF_ERROR(RequireRequestFits(method.request_limit, first));
    ASSIGN_OR_RETURN(const std::string project, ProjectOfRequest(first));
    RETURN_IF_ERROR(guard_.Require(identity, method.needs, project));
    storage::FairPool::Share place(
        method.takes_stream ? limits_.uploads : limits_.others, project);
    // A service's calls are bounded by its workers, or by its own front door.
    if (identity.right != v1::RIGHT_SERVICE)
      RETURN_IF_ERROR(place.TryResize(1));

    const bool forwarded = identity.right == v1::RIGHT_SERVICE &&
                           MetadataOf(context, kForwardedKey).has_value();
    const auto onward = grpc::ClientContext::FromServerContext(context);
    onward->set_deadline(absl::ToChronoTime(absl::Now() + method.time_limit));
    AttachCaller(forwarded ? CallerOf(context) : identity.caller, *onward);
    // A call without a project must not pass for the server's own work.
    onward->AddMetadata(
        kCallProjectKey,
        project.empty() ? "(none)" : project.substr(0, model::kMaxNameBytes));
    std::shared_ptr<grpc::Channel> channel = handlers_;
    if (!channel) {
      // A stale address could lead to another stand-in, and round in a circle.
      if (forwarded) return absl::UnavailableError(service_ + " has moved");
      ASSIGN_OR_RETURN(channel, peers_.ChannelTo(service_));
      onward->AddMetadata(kForwardedKey, "1");
      onward->AddMetadata("authorization", "Bearer " + peers_.secret());
    }
    return PassOn(method, first, stream, *channel, *onward);
  }

  // No method of the API answers before its last request.
  static absl::Status PassOn(const Method& method, Bytes& message,
                             Stream& caller, grpc::Channel& channel,
                             grpc::ClientContext& onward) {
    const std::unique_ptr<grpc::ClientReaderWriter<Bytes, Bytes>> callee(
        grpc::internal::ClientReaderWriterFactory<Bytes, Bytes>::Create(
            &channel, grpc::internal::RpcMethod(method.path.c_str(), kKind),
            &onward));
    while (callee->Write(message) && method.takes_stream &&
           caller.Read(&message)) {
      if (absl::Status fits = RequireRequestFits(method.request_limit, message);
          !fits.ok()) {
        onward.TryCancel();
        callee->Finish();
        return fits;
      }
    }
    message.Clear();
    callee->WritesDone();
    while (callee->Read(&message)) {
      if (!caller.Write(message)) onward.TryCancel();
    }
    absl::Status status = FromGrpc(callee->Finish());
    const auto& trailers = onward.GetServerTrailingMetadata();
    const auto reason = trailers.find(model::kReasonKey);
    if (reason != trailers.end()) {
      return model::WithReason(status,
                               {reason->second.data(), reason->second.size()});
    }
    // The callee's server stopped under the call.
    if (absl::IsCancelled(status))
      return absl::UnavailableError(status.message());
    return status;
  }

  const std::string service_;
  const std::shared_ptr<grpc::Channel> handlers_;
  const std::string address_key_;
  CallLimits& limits_;
  Guard& guard_;
  Peers& peers_;
  // gRPC keeps pointers to them.
  std::deque<Method> methods_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeFrontDoor(
    const std::string& service, std::shared_ptr<grpc::Channel> handlers,
    Runtime& runtime) {
  return std::make_unique<FrontDoor>(
      *google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(
          service),
      std::move(handlers), runtime);
}

}  // namespace benchwatch::runtime
