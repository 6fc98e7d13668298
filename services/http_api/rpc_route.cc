#include "services/http_api/rpc_route.h"

#include <algorithm>
#include <istream>
#include <memory>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "api/client/connection.h"
#include "api/client/generic_call.h"
#include "core/model/json.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/validate.h"
#include "google/protobuf/message.h"
#include "grpcpp/impl/codegen/proto_utils.h"
#include "services/http_api/body.h"
#include "services/runtime/method_rules.h"

namespace benchwatch::http_api {
namespace {

using ::google::protobuf::Message;
using ::google::protobuf::MethodDescriptor;

// Text is parsed before the proxy can count its fields, so it gets less room
// than a method may allow.
constexpr int kMessageMebibytes = 16;
constexpr int kStreamMebibytes = 1024;
constexpr int kMergedAnswerMebibytes = 64;

std::string GrpcPathOf(const MethodDescriptor& method) {
  return absl::StrCat("/", method.service()->full_name(), "/", method.name());
}

std::unique_ptr<Message> NewMessage(const google::protobuf::Descriptor* type) {
  return std::unique_ptr<Message>(
      google::protobuf::MessageFactory::generated_factory()
          ->GetPrototype(type)
          ->New());
}

bool NamesJsonLines(const std::string& header) {
  const std::string lower = absl::AsciiStrToLower(header);
  return absl::StrContains(lower, kJsonLines) ||
         absl::StrContains(lower, "application/jsonl");
}

// Empty if the request names none.
std::string ProjectNamedBy(const Message& request) {
  const auto* field = request.GetDescriptor()->FindFieldByName("project");
  return field == nullptr ? ""
                          : request.GetReflection()->GetString(request, field);
}

class JsonRpc {
 public:
  JsonRpc(Call& call, const MethodDescriptor& method)
      : call_(call),
        method_(method),
        rules_(runtime::RulesOf(method)),
        takes_lines_(rules_.takes_stream &&
                     NamesJsonLines(call.request().Header("Content-Type"))),
        gives_lines_(NamesJsonLines(call.request().Header("Accept"))) {}

  absl::StatusOr<runtime::HttpResponse> Serve() {
    RETURN_IF_ERROR(call_.Admit());
    // Whether a project is public is known only once the body has named it.
    if (rules_.needs != v1::RIGHT_READ) {
      RETURN_IF_ERROR(call_.Require(rules_.needs, call_.own_project()));
    }
    if (!call_.request().query.empty()) {
      return absl::InvalidArgumentError(
          "this address takes no parameters; put them into the JSON body");
    }
    RETURN_IF_ERROR(call_.CountTowards(""));
    RETURN_IF_ERROR(ReceiveRequests());
    // The requests name the project; a client just has to have one.
    ASSIGN_OR_RETURN(client::Client api, call_.Connect("any"));
    absl::Status own_failure;
    const absl::Status called = api.connection().TryOnce(
        rules_.time_limit,
        [&](const auto& channel, grpc::ClientContext* context) {
          const std::string path = GrpcPathOf(method_);
          client::GenericCall<Message> rpc(channel, path, *context);
          own_failure = Exchange(rpc);
          if (!own_failure.ok()) context->TryCancel();
          return rpc.Finish();
        });
    RETURN_IF_ERROR(own_failure);
    RETURN_IF_ERROR(called);
    if (!gives_lines_)
      return runtime::HttpResponse{200, kJson, model::ToJson(*merged_) + "\n"};
    RETURN_IF_ERROR(call_.Append(kJsonLines, ""));
    return call_.Rest();
  }

 private:
  // Checks all of them, so that a bad line cannot come after a call has begun.
  absl::Status ReceiveRequests() {
    const int message_limit =
        std::min(rules_.request_limit.mebibytes, kMessageMebibytes);
    Body& body = body_.emplace(call_);
    RETURN_IF_ERROR(
        body.Receive(takes_lines_ ? kStreamMebibytes : message_limit));
    const int64_t longest = takes_lines_ ? body.longest_line() : body.size();
    RETURN_IF_ERROR(RequireAtMost(longest, message_limit, "a line"));
    RETURN_IF_ERROR(body.ReserveMemory(longest));
    std::optional<std::string> project;
    RETURN_IF_ERROR(ForEachRequest([&project](const Message& request) {
      if (!project) project = ProjectNamedBy(request);
      return true;
    }));
    if (!project || project->empty()) return absl::OkStatus();
    RETURN_IF_ERROR(call_.Require(rules_.needs, *project));
    return call_.CountTowards(project->substr(0, model::kMaxNameBytes));
  }

  // Stops early if `visit` returns false.
  absl::Status ForEachRequest(absl::FunctionRef<bool(const Message&)> visit) {
    std::istream& input = body_->Rewind();
    if (!takes_lines_) {
      std::string text(body_->size(), ' ');
      input.read(text.data(), body_->size());
      ASSIGN_OR_RETURN(const auto request, Parse(text, "the body"));
      visit(*request);
      return absl::OkStatus();
    }
    int64_t number = 0;
    for (std::string line; std::getline(input, line);) {
      ++number;
      if (absl::StripAsciiWhitespace(line).empty()) continue;
      ASSIGN_OR_RETURN(const auto request,
                       Parse(line, absl::StrCat("line ", number)));
      if (!visit(*request)) break;
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::unique_ptr<Message>> Parse(
      absl::string_view text, absl::string_view place) const {
    // Windows' tools start a file with a byte-order mark.
    text = absl::StripAsciiWhitespace(absl::StripPrefix(text, "\xEF\xBB\xBF"));
    std::unique_ptr<Message> request = NewMessage(method_.input_type());
    const absl::Status status =
        model::FromJson(text.empty() ? "{}" : text, request.get());
    if (status.ok()) return request;
    return model::WithReason(
        absl::InvalidArgumentError(absl::StrCat(
            place, " is not a ", method_.input_type()->name(),
            " as JSON: ", model::ToStorableText(status.message(), 300),
            "\n/api/openapi.json describes its fields.")),
        "INVALID_JSON");
  }

  absl::Status Exchange(client::GenericCall<Message>& rpc) {
    RETURN_IF_ERROR(ForEachRequest(
        [&rpc](const Message& request) { return rpc.Write(request); }));
    rpc.WritesDone();
    body_.reset();
    merging_.emplace(call_.resources().merging, call_.account());
    for (const auto part = NewMessage(method_.output_type());
         rpc.Read(part.get());) {
      RETURN_IF_ERROR(
          gives_lines_ ? call_.Append(kJsonLines, model::ToJson(*part) + "\n")
                       : Merge(*part));
    }
    return absl::OkStatus();
  }

  absl::Status Merge(const Message& part) {
    // The message, and its JSON.
    constexpr int64_t kBytesPerByte = 16;
    // As much as a single response takes, which no budget counts.
    constexpr int64_t kUncountedBytes = 1 << 20;
    merged_bytes_ += static_cast<int64_t>(part.ByteSizeLong());
    if (method_.server_streaming() && merged_bytes_ > kUncountedBytes) {
      if (merged_bytes_ > int64_t{kMergedAnswerMebibytes} << 20) {
        return model::WithReason(
            absl::FailedPreconditionError(absl::StrCat(
                "the answer is too large for one message; ask for its parts "
                "with the header Accept: ",
                kJsonLines)),
            "ANSWER_TOO_LARGE");
      }
      RETURN_IF_ERROR(merging_->Resize(kBytesPerByte * merged_bytes_));
    }
    merged_->MergeFrom(part);
    return absl::OkStatus();
  }

  Call& call_;
  const MethodDescriptor& method_;
  const runtime::MethodRules rules_;
  const bool takes_lines_;
  const bool gives_lines_;
  std::optional<Body> body_;
  std::optional<storage::FairPool::Share> merging_;
  std::unique_ptr<Message> merged_ = NewMessage(method_.output_type());
  int64_t merged_bytes_ = 0;
};

}  // namespace

Route RpcRoute(const MethodDescriptor& method) {
  return {
      .method = "POST",
      .path = "/api" + GrpcPathOf(method),
      .serve = [&method](Call& call) { return JsonRpc(call, method).Serve(); },
      .rpc = &method};
}

}  // namespace benchwatch::http_api
