#include "services/ingestion/renaming.h"

#include <algorithm>
#include <limits>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/model/reason.h"
#include "core/model/request_id.h"
#include "core/model/text.h"
#include "core/model/validate.h"
#include "core/policy/pattern.h"
#include "services/ingestion/analysis_task.h"
#include "services/ingestion/deletion_plan.h"
#include "services/ingestion/queued_work.h"
#include "storage/projects/policies.h"
#include "storage/runs/deletion.h"
#include "storage/runs/postgres_store.h"
#include "storage/runs/rewrite.h"

namespace benchwatch::ingestion {
namespace {

// Gives everything of one environment its new name.
class EnvironmentRenamer {
 public:
  explicit EnvironmentRenamer(const v1::RenameEnvironmentRequest& request)
      : from_(request.environment()), to_(request.new_name()) {}

  // The environment is part of a run's digest, and so of a request id that was
  // made from it. They follow, so that the same results under the new name are
  // known. That takes the whole run, which deletion or retention may have cut.
  void RenameRun(v1::Run& run, std::string& digest) const {
    const bool is_whole = model::ContentDigest(run) == digest;
    run.set_environment(to_);
    if (!is_whole) return;
    const std::string old = std::exchange(digest, model::ContentDigest(run));
    if (absl::StartsWith(run.request_id(), old)) {
      run.mutable_request_id()->replace(0, old.size(), digest);
    }
  }

  storage::ResultEdits MakeResultEdits() const {
    return {.finding =
                [this](v1::Finding& finding) {
                  Rename(finding);
                  return true;
                },
            .incident =
                [this](v1::Incident& incident) {
                  RenameInList(*incident.mutable_environments());
                  RenameInList(*incident.mutable_unaffected_environments());
                  return true;
                },
            .covered =
                [this](v1::Comparison& covered) {
                  for (v1::Row& row : *covered.mutable_rows()) Rename(row);
                  for (v1::SuiteRow& row : *covered.mutable_suite_rows())
                    Rename(row);
                }};
  }

  // Returns what the admin should know.
  std::vector<std::string> RenameInPolicy(v1::Policy& policy) const {
    const std::string before = storage::BytesOf(policy);
    std::vector<std::string> warnings;
    const auto rename = [&](v1::Selector& selector) {
      Rename(selector);
      const std::string& pattern = selector.environment();
      if (policy::Matches(pattern, from_) && !policy::Matches(pattern, to_)) {
        warnings.push_back(absl::StrCat("the policy's pattern ",
                                        model::Quote(pattern),
                                        " does not match the new name"));
      }
    };
    RenameInList(*policy.mutable_expected_environments());
    for (v1::Rule& rule : *policy.mutable_rules()) {
      if (rule.has_selector()) rename(*rule.mutable_selector());
    }
    for (v1::Rename& entry : *policy.mutable_renames()) {
      if (entry.has_from()) rename(*entry.mutable_from());
    }
    if (storage::BytesOf(policy) != before) {
      warnings.emplace_back(
          "the stored policy has the new name; change it in the policy's "
          "file too, before the next `benchwatch apply`");
    }
    return warnings;
  }

 private:
  template <typename Message>
  void Rename(Message& message) const {
    if (message.environment() == from_) message.set_environment(to_);
  }

  void RenameInList(
      google::protobuf::RepeatedPtrField<std::string>& names) const {
    const auto old = std::find(names.begin(), names.end(), from_);
    if (old == names.end()) return;
    if (std::find(names.begin(), names.end(), to_) == names.end()) {
      *old = to_;
    } else {
      names.erase(old);
    }
  }

  const std::string& from_;
  const std::string& to_;
};

// The ids of the runs that are to move.
absl::StatusOr<std::vector<int64_t>> RunsToRename(
    const query::Index& index, const v1::RenameEnvironmentRequest& request) {
  std::vector<int64_t> ids;
  bool taken = false;
  for (const query::RunEntry& entry : index.runs()) {
    if (entry.run->environment() == request.environment())
      ids.push_back(entry.run->id());
    taken |= entry.run->environment() == request.new_name();
  }
  if (ids.empty()) return NoSuchEnvironment(request.environment(), index);
  if (!taken || request.merge()) return ids;
  return model::WithReason(
      absl::AlreadyExistsError(
          absl::StrCat("the environment ", model::Quote(request.new_name()),
                       " has runs already; choose another name, or join the "
                       "two with --merge, which cannot be undone")),
      "ENVIRONMENT_NAME_TAKEN");
}

// The runs' measurements move to the series of the new name, which may exist.
absl::Status MoveRuns(storage::Transaction& transaction,
                      const storage::Project& project,
                      const v1::RenameEnvironmentRequest& request,
                      const std::vector<int64_t>& run_ids) {
  const EnvironmentRenamer renamer(request);
  ASSIGN_OR_RETURN(const auto all_series,
                   storage::ListSeriesAfter(transaction, project.id, 0,
                                            std::numeric_limits<int>::max()));
  std::vector<int64_t> old_series;
  for (const auto& [id, series] : all_series) {
    if (series.environment() == request.environment()) old_series.push_back(id);
  }
  RETURN_IF_ERROR(storage::RewriteRuns(transaction, project, run_ids, {},
                                       [&](v1::Run& run, std::string& digest) {
                                         renamer.RenameRun(run, digest);
                                       }));
  return storage::DeleteSeries(transaction, project.id,
                               query::IdSet::Of(std::move(old_series)));
}

absl::StatusOr<v1::RenameEnvironmentResponse> MoveEnvironment(
    storage::Transaction& transaction,
    const v1::RenameEnvironmentRequest& request) {
  ASSIGN_OR_RETURN(const storage::Project project,
                   storage::FindProject(transaction, request.project(),
                                        storage::ProjectLock::kExclusive));
  ASSIGN_OR_RETURN(const auto store,
                   storage::PostgresStore::Open(transaction, project));
  ASSIGN_OR_RETURN(const std::vector<int64_t> run_ids,
                   RunsToRename(store.index(), request));
  RETURN_IF_ERROR(MoveRuns(transaction, project, request, run_ids));

  const EnvironmentRenamer renamer(request);
  const storage::ResultEdits edits = renamer.MakeResultEdits();
  RETURN_IF_ERROR(storage::RewriteResults(transaction, project.id, edits));
  RETURN_IF_ERROR(EditQueuedWork(
      transaction, project.id,
      {.project = project.name, .incident = [&](v1::Incident& incident) {
         return edits.EditIncident(incident);
       }}));
  RETURN_IF_ERROR(storage::RenameEnvironmentOfTokens(
      transaction, project.id, request.environment(), request.new_name()));
  v1::Policy policy = store.index().policy();
  const std::vector<std::string> warnings = renamer.RenameInPolicy(policy);
  RETURN_IF_ERROR(storage::SavePolicy(transaction, project.id, policy));
  RETURN_IF_ERROR(QueueReanalysis(transaction, project));

  v1::RenameEnvironmentResponse response;
  response.set_run_count(std::ssize(run_ids));
  response.mutable_warnings()->Assign(warnings.begin(), warnings.end());
  return response;
}

bool HasOwnDestination(const runtime::Config& config,
                       const std::string& project) {
  return std::ranges::count(config.destinations, project,
                            &runtime::Destination::project) > 0;
}

}  // namespace

absl::StatusOr<v1::RenameEnvironmentResponse> RenameEnvironment(
    runtime::Runtime& runtime, const v1::RenameEnvironmentRequest& request) {
  const std::string& name = request.new_name();
  if (name.empty() || name.size() > model::kMaxNameBytes ||
      !model::IsStorableText(name) || name == request.environment()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the new name must differ from the old one, and be text of 1 to ",
        model::kMaxNameBytes, " bytes"));
  }
  v1::RenameEnvironmentResponse response;
  RETURN_IF_ERROR(runtime.database.Write(
      [&](storage::Transaction& transaction) -> absl::Status {
        ASSIGN_OR_RETURN(response, MoveEnvironment(transaction, request));
        return absl::OkStatus();
      }));
  return response;
}

absl::StatusOr<v1::RenameProjectResponse> RenameProject(
    runtime::Runtime& runtime, const runtime::Caller& caller,
    const v1::RenameProjectRequest& request) {
  const std::string& name = request.new_name();
  // Or a project could post with the credentials that are meant for another.
  if (caller.project && HasOwnDestination(runtime.config, name)) {
    return model::WithReason(
        absl::PermissionDeniedError(absl::StrCat(
            "the server has destinations for a project ", model::Quote(name),
            ", so only the operator's token can take that name")),
        "RIGHT_LACKING");
  }
  RETURN_IF_ERROR(runtime.database.Write(
      [&](storage::Transaction& transaction) -> absl::Status {
        ASSIGN_OR_RETURN(
            const storage::Project project,
            storage::FindProject(transaction, request.project(),
                                 storage::ProjectLock::kExclusive));
        RETURN_IF_ERROR(storage::SetProjectName(transaction, project.id, name));
        return EditQueuedWork(transaction, project.id, {.project = name});
      }));
  v1::RenameProjectResponse response;
  if (HasOwnDestination(runtime.config, request.project())) {
    response.add_warnings(
        "the server's [[notify]] tables have the old name; no one is "
        "alerted through them until its operator changes that");
  }
  return response;
}

}  // namespace benchwatch::ingestion
