#include "services/statistics/triage_service.h"

#include <string>
#include <tuple>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "benchwatch/v1/triage.grpc.pb.h"
#include "core/analysis/compare/acceptance.h"
#include "core/model/reason.h"
#include "core/model/text.h"
#include "core/model/times.h"
#include "core/model/validate.h"
#include "core/query/decisions.h"
#include "services/runtime/caller.h"
#include "services/runtime/rpc.h"
#include "services/runtime/topics.h"
#include "services/statistics/head_summaries.h"
#include "services/statistics/queries.h"
#include "services/statistics/reviews.h"
#include "storage/findings/triage.h"

namespace benchwatch::statistics {
namespace {

absl::Status CheckTriageText(const char* field, const std::string& text,
                             size_t max_bytes) {
  if (model::IsStorableText(text) && text.size() <= max_bytes) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "the ", field, " must be text of at most ", max_bytes, " bytes"));
}

absl::Status ValidateTriage(const v1::AddTriageRequest& request) {
  const v1::Triage& triage = request.triage();
  if (request.incident_id() <= 0 && request.pull_request() <= 0) {
    return absl::InvalidArgumentError(
        "give either incident_id or pull_request");
  }
  if (absl::StripAsciiWhitespace(triage.author()).empty()) {
    return absl::InvalidArgumentError(
        "a decision needs an author; give your name");
  }
  if (!v1::Disposition_IsValid(triage.disposition())) {
    return absl::InvalidArgumentError(
        "the disposition is unknown; use a value that the API defines");
  }
  if (triage.disposition() == v1::DISPOSITION_UNSPECIFIED &&
      triage.bug().empty() && !triage.has_assignee()) {
    return absl::InvalidArgumentError(
        "a decision needs a disposition, a bug or an assignee");
  }
  RETURN_IF_ERROR(
      CheckTriageText("assignee", triage.assignee(), model::kMaxNameBytes));
  RETURN_IF_ERROR(
      CheckTriageText("author", triage.author(), model::kMaxNameBytes));
  RETURN_IF_ERROR(CheckTriageText("bug", triage.bug(), model::kMaxTextBytes));
  return CheckTriageText("reason", triage.reason(), model::kMaxTextBytes);
}

bool RepeatsNewest(const v1::Triage& triage,
                   const v1::AddTriageResponse& known) {
  const auto content = [](const v1::Triage& decision) {
    return std::tuple(decision.disposition(), decision.author(),
                      decision.reason(), decision.bug(),
                      decision.has_assignee(), decision.assignee());
  };
  return !known.triage().empty() &&
         content(*known.triage().rbegin()) == content(triage);
}

absl::Status TriageIncident(storage::Transaction& transaction,
                            const storage::Project& project, int64_t named_id,
                            const v1::Triage& triage,
                            v1::AddTriageResponse* response) {
  ASSIGN_OR_RETURN(const int64_t id, storage::ResolveIncidentId(
                                         transaction, project.id, named_id));
  v1::Incident incident;
  incident.set_id(id);
  RETURN_IF_ERROR(storage::FillTriage(transaction, project.id, {&incident}));
  *response->mutable_triage() = incident.triage();
  if (RepeatsNewest(triage, *response)) return absl::OkStatus();
  *response->add_triage() = triage;
  return storage::AddIncidentTriage(transaction, project.id, id, triage);
}

// `report` is of its newest head, before any decision.
absl::Status TriagePullRequest(storage::Transaction& transaction,
                               const storage::Project& project,
                               v1::Comparison report, const v1::Triage& triage,
                               v1::AddTriageResponse* response) {
  const int number = report.pull_request();
  const query::PullRequestDecision decision{number, triage,
                                            analysis::SlowdownsOf(report)};
  response->set_row_count(analysis::CountSlowdowns(report));
  const bool excuses = query::Excuses(triage.disposition());
  if (excuses && response->row_count() == 0) {
    return model::WithReason(
        absl::FailedPreconditionError(
            absl::StrCat("pull request ", number, " has no slowdown now",
                         report.verdict() == v1::VERDICT_FAILED
                             ? ", and a failure cannot be accepted; fix it, or "
                               "exclude its run"
                             : ", so there is nothing to decide")),
        "NO_SLOWDOWN");
  }
  ASSIGN_OR_RETURN(const auto earlier, storage::ListPullRequestDecisions(
                                           transaction, project.id, number));
  for (const auto& old : earlier) *response->add_triage() = old.triage;
  analysis::AcceptSlowdowns(
      query::ExcusedSlowdowns(earlier, report.head_commit()), report);
  const bool covers_more = excuses && analysis::CountSlowdowns(report) > 0;
  if (RepeatsNewest(triage, *response) && !covers_more) return absl::OkStatus();
  *response->add_triage() = triage;
  RETURN_IF_ERROR(
      storage::AddPullRequestDecision(transaction, project.id, decision));
  return QueueReview(transaction, project, number);
}

absl::Status RecordTriage(storage::Database& database,
                          const v1::AddTriageRequest& request,
                          const runtime::Caller& caller,
                          v1::AddTriageResponse* response) {
  RETURN_IF_ERROR(ValidateTriage(request));
  v1::Triage triage = request.triage();
  if (triage.has_assignee())
    absl::StripAsciiWhitespace(triage.mutable_assignee());
  triage.set_token_name(caller.token_name);
  *triage.mutable_create_time() = model::ToProto(absl::Now());
  v1::Comparison report;
  if (request.has_pull_request()) {
    v1::CompareRequest question;
    question.set_project(request.project());
    question.set_pull_request(request.pull_request());
    question.set_pull_request_head(request.pull_request_head());
    RETURN_IF_ERROR(
        Compare(database, question, {.with_decisions = false}, &report));
  }
  const auto write = [&](storage::Transaction& transaction,
                         const storage::Project& project) {
    response->Clear();
    response->set_head_commit(report.head_commit());
    return request.has_pull_request()
               ? TriagePullRequest(transaction, project, report, triage,
                                   response)
               : TriageIncident(transaction, project, request.incident_id(),
                                triage, response);
  };
  return runtime::WriteProject(database, request.project(), write);
}

class TriageService final : public v1::TriageService::Service {
 public:
  explicit TriageService(runtime::Runtime& runtime) : runtime_(runtime) {}

  grpc::Status AddTriage(grpc::ServerContext* context,
                         const v1::AddTriageRequest* request,
                         v1::AddTriageResponse* response) override {
    const absl::Status status = RecordTriage(
        runtime_.database, *request, runtime::CallerOf(*context), response);
    runtime_.relay.Wake(runtime::kReviewTopic);
    return runtime::Answer(context, status);
  }

  grpc::Status ListPullRequests(
      grpc::ServerContext* context, const v1::ListPullRequestsRequest* request,
      v1::ListPullRequestsResponse* response) override {
    return runtime::Answer(context,
                           summaries_.ListPullRequests(*request, response));
  }

  grpc::Status JudgeNewestRuns(grpc::ServerContext* context,
                               const v1::JudgeNewestRunsRequest* request,
                               v1::JudgeNewestRunsResponse* response) override {
    return runtime::Answer(context,
                           summaries_.JudgeNewestRuns(*request, response));
  }

 private:
  runtime::Runtime& runtime_;
  HeadSummaries summaries_{runtime_.database};
};

}  // namespace

std::unique_ptr<grpc::Service> MakeTriageService(runtime::Runtime& runtime) {
  return std::make_unique<TriageService>(runtime);
}

}  // namespace benchwatch::statistics
