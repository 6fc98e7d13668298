#include "services/ingestion/curation_service.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "benchwatch/v1/curation.grpc.pb.h"
#include "core/model/reason.h"
#include "core/model/text.h"
#include "core/model/times.h"
#include "core/model/validate.h"
#include "core/policy/validate.h"
#include "core/policy/warnings.h"
#include "services/ingestion/analysis_task.h"
#include "services/ingestion/deletion.h"
#include "services/ingestion/renaming.h"
#include "services/runtime/caller.h"
#include "services/runtime/log.h"
#include "services/runtime/rpc.h"
#include "services/runtime/topics.h"
#include "storage/projects/policies.h"
#include "storage/runs/exclusions.h"
#include "storage/runs/postgres_store.h"
#include "storage/runs/runs.h"

namespace benchwatch::ingestion {
namespace {

// What applying `policy` would do.
absl::Status PreviewPolicy(storage::Transaction& transaction,
                           const storage::Project& project,
                           const v1::Policy& policy,
                           v1::ApplyPolicyResponse& response) {
  ASSIGN_OR_RETURN(const auto store,
                   storage::PostgresStore::Open(transaction, project));
  const query::Index& index = store.index();
  response.set_changed(storage::Value(index.policy()) !=
                       storage::Value(policy));
  const std::vector<std::string> warnings =
      policy::FindUnusedParts(policy, index.ReportedSeries(), index.graph());
  response.mutable_warnings()->Assign(warnings.begin(), warnings.end());
  return absl::OkStatus();
}

absl::Status ValidateExclusion(const v1::Exclusion& exclusion) {
  const auto says_something = [](const std::string& text, size_t limit) {
    return !absl::StripAsciiWhitespace(text).empty() && text.size() <= limit &&
           model::IsStorableText(text);
  };
  if (says_something(exclusion.author(), model::kMaxNameBytes) &&
      says_something(exclusion.reason(), model::kMaxTextBytes)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "an exclusion needs an author of at most ", model::kMaxNameBytes,
      " bytes and a reason of at most ", model::kMaxTextBytes));
}

class CurationService final : public v1::CurationService::Service {
 public:
  explicit CurationService(runtime::Runtime& runtime) : runtime_(runtime) {}

  grpc::Status ApplyPolicy(grpc::ServerContext* context,
                           const v1::ApplyPolicyRequest* request,
                           v1::ApplyPolicyResponse* response) override {
    const absl::Status status = Apply(*request, *response);
    if (status.ok() && response->changed() && !request->validate_only()) {
      runtime_.relay.Wake(runtime::kAnalyzeTopic);
      runtime::Log(runtime::Severity::kInfo, "policy applied",
                   {{"project", request->project()},
                    {"by", runtime::CallerOf(*context).token_name}});
    }
    return runtime::Answer(context, status);
  }

  grpc::Status GetPolicy(grpc::ServerContext* context,
                         const v1::GetPolicyRequest* request,
                         v1::GetPolicyResponse* response) override {
    const auto read = [&](storage::Transaction& transaction,
                          const storage::Project& project) -> absl::Status {
      ASSIGN_OR_RETURN(*response->mutable_policy(),
                       storage::LoadPolicy(transaction, project.id));
      return absl::OkStatus();
    };
    return runtime::Answer(
        context,
        runtime::ReadProject(runtime_.database, request->project(), read));
  }

  grpc::Status ExcludeRun(grpc::ServerContext* context,
                          const v1::ExcludeRunRequest* request,
                          v1::ExcludeRunResponse* response) override {
    v1::Exclusion exclusion = request->exclusion();
    *exclusion.mutable_create_time() = model::ToProto(absl::Now());
    exclusion.set_token_name(runtime::CallerOf(*context).token_name);
    absl::Status status = ValidateExclusion(exclusion);
    if (status.ok()) {
      status = SetExclusion(*context, request->project(), request->run_id(),
                            exclusion, *response->mutable_run());
    }
    return runtime::Answer(context, status);
  }

  grpc::Status RestoreRun(grpc::ServerContext* context,
                          const v1::RestoreRunRequest* request,
                          v1::RestoreRunResponse* response) override {
    return runtime::Answer(
        context, SetExclusion(*context, request->project(), request->run_id(),
                              std::nullopt, *response->mutable_run()));
  }

  grpc::Status DeleteData(grpc::ServerContext* context,
                          const v1::DeleteDataRequest* request,
                          v1::DeleteDataResponse* response) override {
    const absl::Status status =
        Take(ingestion::DeleteData(runtime_, *request), *response);
    // The log has no names of what is deleted, as one may hold a secret.
    if (status.ok() && !request->validate_only()) {
      runtime_.relay.Wake(runtime::kAnalyzeTopic);
      runtime::Log(
          runtime::Severity::kInfo,
          request->whole_project() ? "project deleted" : "results deleted",
          {{"project", request->project()},
           {"runs", response->run_count()},
           {"series", response->series_count()},
           {"by", runtime::CallerOf(*context).token_name}});
    }
    return runtime::Answer(context, status);
  }

  grpc::Status RenameEnvironment(
      grpc::ServerContext* context, const v1::RenameEnvironmentRequest* request,
      v1::RenameEnvironmentResponse* response) override {
    const absl::Status status =
        Take(ingestion::RenameEnvironment(runtime_, *request), *response);
    if (status.ok()) NoteRename(*context, "environment renamed", *request);
    return runtime::Answer(context, status);
  }

  grpc::Status RenameProject(grpc::ServerContext* context,
                             const v1::RenameProjectRequest* request,
                             v1::RenameProjectResponse* response) override {
    const absl::Status status =
        Take(ingestion::RenameProject(runtime_, runtime::CallerOf(*context),
                                      *request),
             *response);
    if (status.ok()) NoteRename(*context, "project renamed", *request);
    return runtime::Answer(context, status);
  }

 private:
  template <typename Response>
  static absl::Status Take(absl::StatusOr<Response> answer,
                           Response& response) {
    ASSIGN_OR_RETURN(response, std::move(answer));
    return absl::OkStatus();
  }

  template <typename Request>
  void NoteRename(const grpc::ServerContext& context, const char* message,
                  const Request& request) {
    runtime_.relay.Wake(runtime::kAnalyzeTopic);
    runtime::Log(runtime::Severity::kInfo, message,
                 {{"project", request.project()},
                  {"new_name", request.new_name()},
                  {"by", runtime::CallerOf(context).token_name}});
  }

  absl::Status Apply(const v1::ApplyPolicyRequest& request,
                     v1::ApplyPolicyResponse& response) {
    RETURN_IF_ERROR(model::WithReason(policy::ValidatePolicy(request.policy()),
                                      "INVALID_POLICY"));
    // As it is for a project that does not exist yet.
    response.set_changed(request.policy().ByteSizeLong() > 0);
    const absl::Status previewed =
        runtime::ReadProject(runtime_.database, request.project(),
                             [&](storage::Transaction& transaction,
                                 const storage::Project& project) {
                               return PreviewPolicy(transaction, project,
                                                    request.policy(), response);
                             });
    if (!absl::IsNotFound(previewed)) RETURN_IF_ERROR(previewed);
    if (request.validate_only()) return absl::OkStatus();
    return runtime_.database.Write(
        [&](storage::Transaction& transaction) -> absl::Status {
          ASSIGN_OR_RETURN(
              const storage::Project project,
              storage::FindOrCreateProject(transaction, request.project()));
          if (!response.changed()) return absl::OkStatus();
          RETURN_IF_ERROR(
              storage::SavePolicy(transaction, project.id, request.policy()));
          return QueueReanalysis(transaction, project);
        });
  }

  absl::Status SetExclusion(const grpc::ServerContext& context,
                            const std::string& project_name, int64_t run_id,
                            const std::optional<v1::Exclusion>& exclusion,
                            v1::Run& run) {
    const auto write = [&](storage::Transaction& transaction,
                           const storage::Project& project) -> absl::Status {
      ASSIGN_OR_RETURN(run, storage::FindRun(transaction, project.id, run_id));
      const bool was_excluded = run.has_exclusion();
      run.clear_exclusion();
      if (exclusion) *run.mutable_exclusion() = *exclusion;
      RETURN_IF_ERROR(storage::SaveExclusion(transaction, project.id, run));
      return was_excluded == run.has_exclusion()
                 ? absl::OkStatus()
                 : QueueReanalysis(transaction, project);
    };
    RETURN_IF_ERROR(
        runtime::WriteProject(runtime_.database, project_name, write));
    runtime_.relay.Wake(runtime::kAnalyzeTopic);
    runtime::Log(runtime::Severity::kInfo,
                 exclusion ? "run excluded" : "run restored",
                 {{"project", project_name},
                  {"run", run_id},
                  {"by", runtime::CallerOf(context).token_name}});
    return absl::OkStatus();
  }

  runtime::Runtime& runtime_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeCurationService(runtime::Runtime& runtime) {
  return std::make_unique<CurationService>(runtime);
}

}  // namespace benchwatch::ingestion
