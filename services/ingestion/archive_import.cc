#include "services/ingestion/archive_import.h"

#include <algorithm>
#include <memory>
#include <ranges>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/model/normalize.h"
#include "core/model/reason.h"
#include "core/model/text.h"
#include "core/model/times.h"
#include "core/model/validate.h"
#include "core/policy/validate.h"
#include "services/ingestion/analysis_task.h"
#include "storage/findings/analyses.h"
#include "storage/findings/findings.h"
#include "storage/findings/incidents.h"
#include "storage/findings/reviews.h"
#include "storage/findings/triage.h"
#include "storage/projects/policies.h"
#include "storage/runs/archive.h"
#include "storage/runs/commit_claims.h"
#include "storage/runs/deletion.h"
#include "storage/runs/exclusions.h"
#include "storage/runs/index_cache.h"
#include "storage/runs/runs.h"
#include "storage/runs/series.h"

namespace benchwatch::ingestion {
namespace {

constexpr size_t kRunBytesAtOnce = 2 << 20;

absl::Status BadArchive(absl::string_view message) {
  return model::WithReason(absl::InvalidArgumentError(message),
                           "INVALID_ARCHIVE");
}

absl::Status CheckArchivedCommit(const v1::Commit& commit) {
  return At("commit " + model::Quote(commit.revision()),
            model::ValidateCommit(commit));
}

// Checks it as an upload, which could not have brought the exclusion.
absl::Status CheckArchivedRun(v1::Run& run) {
  const std::unique_ptr<v1::Exclusion> exclusion(run.release_exclusion());
  RETURN_IF_ERROR(model::ValidateRun(run));
  if (run.request_id().empty() || !model::NormalizeRun(&run).empty()) {
    return BadArchive(
        "it differs from what a server exports; export the project again");
  }
  if (exclusion) *run.mutable_exclusion() = *exclusion;
  return absl::OkStatus();
}

}  // namespace

absl::Status RequireNoRuns(storage::Transaction& transaction,
                           const storage::Project& project) {
  ASSIGN_OR_RETURN(const model::Runs runs,
                   storage::ListRuns(transaction, project.id, {.limit = 1}));
  if (runs.empty()) return absl::OkStatus();
  return model::WithReason(absl::AlreadyExistsError(absl::StrCat(
                               "the project ", model::Quote(project.name),
                               " has runs; import the archive into a new "
                               "project, with --project NAME")),
                           "PROJECT_NOT_EMPTY");
}

absl::Status ArchiveImport::Begin(const std::string& project) {
  ASSIGN_OR_RETURN(project_,
                   storage::FindOrCreateProject(transaction_, project));
  RETURN_IF_ERROR(transaction_.Hold(storage::Lock::kAnalysis, project_.id));
  RETURN_IF_ERROR(RequireNoRuns(transaction_, project_));
  // Deleted runs leave withdrawn incidents, whose ids the archive may need.
  return storage::DeleteConclusions(transaction_, project_.id);
}

absl::Status ArchiveImport::AddPart(const std::string& bytes) {
  v1::ImportProjectRequest part;
  if (!part.ParseFromString(bytes))
    return BadArchive("a part is damaged; import the archive again");
  for (v1::ArchiveRecord& record : *part.mutable_records()) {
    RETURN_IF_ERROR(Add(record));
  }
  return absl::OkStatus();
}

absl::Status ArchiveImport::Add(v1::ArchiveRecord& record) {
  const bool is_first = record_count_++ == 0;
  if (ended_ || record.has_archive() != is_first) {
    return BadArchive(absl::StrCat("record ", record_count_,
                                   " is out of place; export the project "
                                   "again, and do not edit the archive"));
  }
  absl::Status status = Store(record);
  if (!absl::IsInvalidArgument(status)) return status;
  return BadArchive(absl::StrCat("at or before record ", record_count_, ": ",
                                 status.message()));
}

absl::Status ArchiveImport::Store(v1::ArchiveRecord& record) {
  using Record = v1::ArchiveRecord;
  switch (record.record_case()) {
    case Record::kArchive:
      return StoreHeader(record.archive());
    case Record::kPolicy:
      RETURN_IF_ERROR(policy::ValidatePolicy(record.policy()));
      return storage::SavePolicy(transaction_, project_.id, record.policy());
    case Record::kCommit:
      RETURN_IF_ERROR(CheckArchivedCommit(record.commit()));
      commits_.push_back(std::move(*record.mutable_commit()));
      return std::ssize(commits_) < model::kMaxAncestry ? absl::OkStatus()
                                                        : FlushCommits();
    case Record::kClaim:
      RETURN_IF_ERROR(CheckArchivedCommit(record.claim()));
      claims_.push_back(std::move(*record.mutable_claim()));
      return absl::OkStatus();
    case Record::kRun:
      RETURN_IF_ERROR(EndRun());
      if (run_bytes_ >= kRunBytesAtOnce) RETURN_IF_ERROR(FlushRuns());
      run_bytes_ += record.ByteSizeLong();
      open_run_.emplace().Swap(record.mutable_run()->mutable_run());
      arrivals_.push_back({model::FromProto(record.run().receive_time()),
                           record.run().content_digest()});
      return AddAncestry(record.run(), *open_run_);
    case Record::kMeasurement:
      if (!open_run_ ||
          open_run_->measurements_size() >= model::kMaxMeasurements) {
        return BadArchive(
            "a measurement has no run, or a run has too many; export the "
            "project again");
      }
      run_bytes_ += record.ByteSizeLong();
      open_run_->mutable_measurements()->AddAllocated(
          record.release_measurement());
      return absl::OkStatus();
    case Record::kIncident:
      counts_.set_incident_count(counts_.incident_count() + 1);
      return storage::RestoreIncident(transaction_, project_.id,
                                      record.incident());
    case Record::kIncidentState:
      branches_[record.incident_state().branch()].incidents.push_back(
          record.incident_state());
      return absl::OkStatus();
    case Record::kFinding:
      branches_[record.finding().branch()].findings.push_back(record.finding());
      return absl::OkStatus();
    case Record::kWithdrawnFinding:
      branches_[record.withdrawn_finding().branch()]
          .withdrawn_findings.push_back(record.withdrawn_finding());
      return absl::OkStatus();
    case Record::kTriage:
      RETURN_IF_ERROR(FlushDecision());
      decision_ = std::move(*record.mutable_triage());
      return absl::OkStatus();
    case Record::kCoveredRow:
      if (!decision_)
        return BadArchive("a row has no decision; export the project again");
      *decision_->mutable_covered()->add_rows() =
          std::move(*record.mutable_covered_row());
      return absl::OkStatus();
    case Record::kEnd:
      RETURN_IF_ERROR(FlushDecision());
      ended_ = true;
      if (record.end() == record_count_ - 1) return absl::OkStatus();
      return BadArchive(
          absl::StrCat("the archive should have ", record.end(),
                       " records before this one; export the project again"));
    case Record::RECORD_NOT_SET:
      break;
  }
  return BadArchive(
      "it is empty, or of a kind that this server does not know; upgrade "
      "benchwatchd");
}

absl::Status ArchiveImport::StoreHeader(const v1::ArchiveHeader& header) {
  if (header.version() < 1 || header.version() > storage::kArchiveVersion) {
    return BadArchive(absl::StrCat("the archive has version ", header.version(),
                                   " and this server knows only ",
                                   storage::kArchiveVersion,
                                   "; upgrade benchwatchd"));
  }
  return absl::OkStatus();
}

absl::Status ArchiveImport::AddAncestry(const v1::ArchivedRun& archived,
                                        v1::Run& run) {
  std::vector<int64_t> bounds(archived.claims().begin(),
                              archived.claims().end());
  if (!query::AreBoundsWithin(bounds, 1, std::ssize(claims_) + 1)) {
    return BadArchive(
        "a run refers to ancestry that the archive lacks; export the project "
        "again");
  }
  const std::vector<int64_t> numbers =
      query::IdSet::FromBounds(std::move(bounds)).ids();
  for (const int64_t number : std::views::reverse(numbers)) {
    run_bytes_ += (*run.add_ancestry() = claims_[number - 1]).ByteSizeLong();
  }
  return absl::OkStatus();
}

absl::Status ArchiveImport::FlushDecision() {
  if (!decision_) return absl::OkStatus();
  const v1::ArchivedTriage decision = std::move(*decision_);
  decision_.reset();
  counts_.set_triage_count(counts_.triage_count() + 1);
  if (decision.incident_id() != 0) {
    return storage::AddIncidentTriage(
        transaction_, project_.id, decision.incident_id(), decision.triage());
  }
  return storage::AddPullRequestDecision(
      transaction_, project_.id,
      {decision.pull_request(), decision.triage(), decision.covered()});
}

absl::Status ArchiveImport::FlushCommits() {
  if (commits_.empty()) return absl::OkStatus();
  return storage::StoreUnattributedClaims(transaction_, project_.id,
                                          std::exchange(commits_, {}));
}

absl::Status ArchiveImport::EndRun() {
  if (!open_run_) return absl::OkStatus();
  RETURN_IF_ERROR(
      At(absl::StrCat("run ", open_run_->id()), CheckArchivedRun(*open_run_)));
  runs_.emplace_back(*open_run_);
  open_run_.reset();
  return absl::OkStatus();
}

absl::Status ArchiveImport::FlushRuns() {
  RETURN_IF_ERROR(FlushCommits());
  RETURN_IF_ERROR(EndRun());
  if (runs_.empty()) return absl::OkStatus();
  RETURN_IF_ERROR(storage::StoreNewRuns(transaction_, project_,
                                        absl::MakeSpan(runs_),
                                        /*warn=*/nullptr, arrivals_)
                      .status());
  ASSIGN_OR_RETURN(const int64_t series,
                   storage::LastSeriesId(transaction_, project_.id));
  if (series > series_limit_) {
    return model::WithReason(absl::ResourceExhaustedError(absl::StrCat(
                                 "the archive has more than ", series_limit_,
                                 " series; ask the server's operator to raise "
                                 "limits.series_per_project")),
                             "TOO_MANY_SERIES");
  }
  for (storage::NewRun& stored : runs_) {
    v1::Run& run = stored.header();
    if (!run.has_exclusion()) continue;
    run.clear_ancestry();
    RETURN_IF_ERROR(storage::SaveExclusion(transaction_, project_.id, run));
  }
  counts_.set_run_count(counts_.run_count() + std::ssize(runs_));
  runs_.clear();
  arrivals_.clear();
  run_bytes_ = 0;
  return absl::OkStatus();
}

absl::Status ArchiveImport::StoreFindings() {
  // Not the server's cache, as nothing here is committed yet.
  ASSIGN_OR_RETURN(const auto index,
                   storage::IndexCache().Load(transaction_, project_));
  RETURN_IF_ERROR(storage::SaveDefaultBranch(transaction_, project_.id,
                                             index->graph().default_branch()));
  for (auto& [name, records] : branches_) {
    const storage::Branch branch{project_.id, name};
    const model::FirstParentHistory line = index->graph().FirstParentsOf(name);
    RETURN_IF_ERROR(
        storage::SaveIncidents(transaction_, branch, line, records.incidents));
    // The second call withdraws what the first one stored.
    RETURN_IF_ERROR(storage::ReplaceFindings(transaction_, branch, line,
                                             records.withdrawn_findings));
    RETURN_IF_ERROR(
        storage::ReplaceFindings(transaction_, branch, line, records.findings));
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::ImportProjectResponse> ArchiveImport::Finish() {
  if (!ended_) {
    return BadArchive(
        absl::StrCat("the archive is cut short after record ", record_count_,
                     "; nothing is stored. Copy or export it again"));
  }
  RETURN_IF_ERROR(FlushRuns());
  RETURN_IF_ERROR(QueueReanalysis(transaction_, project_));
  ASSIGN_OR_RETURN(project_, storage::FindProject(transaction_, project_.name));
  RETURN_IF_ERROR(StoreFindings());
  RETURN_IF_ERROR(
      storage::UpdateReviewedSettings(transaction_, project_).status());
  return counts_;
}

}  // namespace benchwatch::ingestion
