#include "services/runtime/caller.h"

#include "absl/strings/str_cat.h"
#include "core/model/reason.h"
#include "core/model/text.h"
#include "nlohmann/json.hpp"

namespace benchwatch::runtime {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JobScope, branch, pull_request,
                                   in_merge_queue, source_branch,
                                   source_repository_id, any_pull_request,
                                   commit, default_branch)

namespace {

constexpr char kTokenNameKey[] = "benchwatch-token-name-bin";
constexpr char kProjectKey[] = "benchwatch-token-project";
constexpr char kEnvironmentKey[] = "benchwatch-token-environment-bin";
constexpr char kJobKey[] = "benchwatch-job-bin";

}  // namespace

Caller CallerOf(const grpc::ServerContext& context) {
  Caller caller = {MetadataOf(context, kTokenNameKey).value_or(""),
                   MetadataOf(context, kProjectKey),
                   MetadataOf(context, kEnvironmentKey).value_or("")};
  if (const auto job = MetadataOf(context, kJobKey)) {
    caller.job = nlohmann::json::parse(*job).get<JobScope>();
  }
  return caller;
}

void AttachCaller(const Caller& caller, grpc::ClientContext& context) {
  context.AddMetadata(kTokenNameKey, caller.token_name);
  if (caller.project) context.AddMetadata(kProjectKey, *caller.project);
  context.AddMetadata(kEnvironmentKey, caller.environment);
  if (caller.job)
    context.AddMetadata(kJobKey, nlohmann::json(*caller.job).dump());
}

absl::Status RequireEnvironment(const Caller& caller,
                                absl::string_view environment) {
  if (caller.environment.empty() || caller.environment == environment) {
    return absl::OkStatus();
  }
  return model::WithReason(
      absl::PermissionDeniedError(
          absl::StrCat("this token is for the environment ",
                       model::Quote(caller.environment), ", and the run names ",
                       model::Quote(environment),
                       "; change --environment, or use another token")),
      "WRONG_ENVIRONMENT");
}

std::optional<std::string> MetadataOf(const grpc::ServerContextBase& context,
                                      const char* key) {
  const auto found = context.client_metadata().find(key);
  if (found == context.client_metadata().end()) return std::nullopt;
  return std::string(found->second.data(), found->second.size());
}

}  // namespace benchwatch::runtime
