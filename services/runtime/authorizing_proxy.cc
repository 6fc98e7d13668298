#include "services/runtime/authorizing_proxy.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "api/client/generic_call.h"
#include "core/model/reason.h"
#include "core/model/validate.h"
#include "grpcpp/client_context.h"
#include "grpcpp/support/byte_buffer.h"
#include "services/runtime/handler_threads.h"
#include "services/runtime/log.h"
#include "services/runtime/method_rules.h"
#include "services/runtime/rate_limiter.h"
#include "services/runtime/raw_request.h"
#include "services/runtime/rpc.h"

namespace benchwatch::runtime {
namespace {

constexpr char kForwardedKey[] = "benchwatch-forwarded";

std::string SecretOfCall(const grpc::ServerContext& context) {
  const std::string header = MetadataOf(context, "authorization").value_or("");
  return std::string(absl::StripPrefix(header, "Bearer "));
}

// The caller's host. Empty for a call from within this process.
std::string OriginOfCall(const grpc::ServerContext& context,
                         const Config& config) {
  // From the network it is "ipv4:HOST:PORT" or "ipv6:[HOST]:PORT".
  const std::string peer = context.peer();
  if (!peer.starts_with("ipv")) return "";
  const std::string key = absl::AsciiStrToLower(config.client_address_header);
  return OriginOfRequest(peer.substr(0, peer.rfind(':')),
                         MetadataOf(context, key.c_str()).value_or(""));
}

absl::StatusOr<grpc::ByteBuffer> ReadFirstRequest(const Identity& identity,
                                                  const std::string& origin,
                                                  CallLimits& limits,
                                                  IncomingCall& call) {
  const std::string own_project = identity.caller.project.value_or("");
  storage::FairPool::Share slot(limits.arriving,
                                own_project.empty() ? origin : own_project);
  if (identity.right != v1::RIGHT_SERVICE) RETURN_IF_ERROR(slot.TryResize(1));
  grpc::ByteBuffer first;
  if (call.Read(&first)) return first;
  return absl::InvalidArgumentError(
      "the call has no request, or one that is too large; send a request, and "
      "split a large upload into parts");
}

storage::FairPool& PoolOfCall(const MethodRules& rules, CallLimits& limits) {
  if (rules.takes_stream) return limits.uploads;
  const bool is_large_read =
      rules.needs == v1::RIGHT_READ && rules.request_limit.mebibytes > 1;
  return is_large_read ? limits.large_reads : limits.others;
}

// Forwards all requests, starting with `message`, and then all responses. No
// method of the API responds before its last request.
absl::Status ForwardMessages(const MethodRules& rules,
                             grpc::ByteBuffer& message, IncomingCall& caller,
                             const std::shared_ptr<grpc::Channel>& channel,
                             grpc::ClientContext& onward) {
  client::GenericCall<grpc::ByteBuffer> callee(
      channel, caller.context().method(), onward);
  while (callee.Write(message) && rules.takes_stream && caller.Read(&message)) {
    if (absl::Status fits = RequireRequestFits(rules.request_limit, message);
        !fits.ok()) {
      onward.TryCancel();
      callee.Finish();
      return fits;
    }
  }
  message.Clear();
  callee.WritesDone();
  while (callee.Read(&message)) {
    if (!caller.Write(message)) onward.TryCancel();
  }
  absl::Status status = FromGrpc(callee.Finish());
  const auto& trailers = onward.GetServerTrailingMetadata();
  const auto reason = trailers.find(model::kReasonKey);
  if (reason != trailers.end()) {
    return model::WithReason(status,
                             {reason->second.data(), reason->second.size()});
  }
  // The callee's server stopped during the call.
  if (absl::IsCancelled(status))
    return absl::UnavailableError(status.message());
  return status;
}

void RecordCall(const std::string& method, const absl::Status& status,
                absl::Duration duration, Metrics& metrics) {
  const std::string code = absl::StatusCodeToString(status.code());
  metrics.CountRpc(method, code, duration);
  if (status.ok()) return;
  const bool our_fault = absl::IsInternal(status) || absl::IsUnknown(status) ||
                         absl::IsDataLoss(status);
  Log(our_fault ? Severity::kError : Severity::kWarning, "call failed",
      {{"method", method}, {"code", code}, {"error", status.message()}});
}

}  // namespace

void AuthorizingProxy::AddService(
    const std::string& service,
    const std::shared_ptr<grpc::Channel>& handlers) {
  const google::protobuf::ServiceDescriptor& descriptor =
      *google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(
          service);
  for (int i = 0; i < descriptor.method_count(); ++i) {
    const google::protobuf::MethodDescriptor* method = descriptor.method(i);
    routes_[absl::StrCat("/", service, "/", method->name())] = {method,
                                                                handlers};
  }
}

void AuthorizingProxy::Serve(IncomingCall& call) const {
  const auto found = routes_.find(call.context().method());
  if (found == routes_.end()) {
    // Not in the metrics, as a caller can make up any number of names.
    call.Finish({grpc::UNIMPLEMENTED, ""});
    return;
  }
  const Route& route = found->second;
  const absl::Time start = absl::Now();
  const grpc::Status status =
      Answer(&call.context(), AuthorizeAndForward(route, call));
  RecordCall(route.method->name(), FromGrpc(status), absl::Now() - start,
             runtime_.metrics);
  call.Finish(status);
}

absl::Status AuthorizingProxy::AuthorizeAndForward(const Route& route,
                                                   IncomingCall& call) const {
  const MethodRules rules = RulesOf(*route.method);
  const grpc::ServerContext& context = call.context();
  Authorizer& authorizer = runtime_.authorizer;
  CallLimits& limits = runtime_.call_limits;

  const std::string secret = SecretOfCall(context);
  const std::string origin = OriginOfCall(context, runtime_.config);
  // An HTTP request has counted against the rate already; its calls do not.
  ASSIGN_OR_RETURN(const Identity identity,
                   origin.empty() ? authorizer.Identify(secret)
                                  : authorizer.Admit(secret, origin));
  // An upload that no project would take is refused before it is read.
  if (rules.needs != v1::RIGHT_READ) {
    RETURN_IF_ERROR(authorizer.Require(identity, rules.needs,
                                       identity.caller.project.value_or("")));
  }
  ASSIGN_OR_RETURN(grpc::ByteBuffer first,
                   ReadFirstRequest(identity, origin, limits, call));
  RETURN_IF_ERROR(RequireRequestFits(rules.request_limit, first));
  ASSIGN_OR_RETURN(const std::string project, ProjectOfRequest(first));
  RETURN_IF_ERROR(authorizer.Require(identity, rules.needs, project));
  storage::FairPool::Share slot(PoolOfCall(rules, limits), project);
  // A service's calls are bounded by its workers, or by its own proxy.
  if (identity.right != v1::RIGHT_SERVICE) RETURN_IF_ERROR(slot.TryResize(1));

  const bool forwarded = identity.right == v1::RIGHT_SERVICE &&
                         MetadataOf(context, kForwardedKey).has_value();
  const auto onward = grpc::ClientContext::FromServerContext(context);
  onward->set_deadline(absl::ToChronoTime(absl::Now() + rules.time_limit));
  AttachCaller(forwarded ? CallerOf(context) : identity.caller, *onward);
  // A call without a project must not pass for the server's own work.
  onward->AddMetadata(
      kCallProjectKey,
      project.empty() ? "(none)" : project.substr(0, model::kMaxNameBytes));
  std::shared_ptr<grpc::Channel> channel = route.handlers;
  if (!channel) {
    const std::string& service = route.method->service()->full_name();
    // Forwarding twice could loop, as it takes a stale address to get here.
    if (forwarded)
      return absl::UnavailableError(service + " has moved; try again");
    ASSIGN_OR_RETURN(channel, runtime_.peers.ChannelTo(service));
    onward->AddMetadata(kForwardedKey, "1");
    onward->AddMetadata("authorization", "Bearer " + runtime_.peers.secret());
  }
  return ForwardMessages(rules, first, call, channel, *onward);
}

}  // namespace benchwatch::runtime
