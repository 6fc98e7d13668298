#include "services/statistics/comparison.h"

#include <algorithm>
#include <string>
#include <vector>

#include "core/analysis/compare.h"
#include "core/analysis/compare_acceptance.h"
#include "core/analysis/compare_regains.h"
#include "services/runtime/rpc.h"
#include "services/statistics/comparison_contests.h"
#include "services/statistics/comparison_head.h"
#include "services/statistics/decisions.h"
#include "storage/findings.h"
#include "storage/incidents.h"
#include "storage/line_reader.h"
#include "storage/policies.h"
#include "storage/runs.h"
#include "storage/triage.h"

namespace benchwatch::statistics {
namespace {

struct ComparisonQuery {
  // An empty `base_revision` means the head's own base.
  absl::StatusOr<v1::Comparison> Judge(const std::string& base_revision) const {
    ContestLoader loader(transaction, project, lines, options.policy,
                         base_revision);
    ASSIGN_OR_RETURN(const std::vector<analysis::Contest> contests,
                     loader.Load(head));
    v1::Comparison report = analysis::Compare(contests, options);
    report.set_pull_request(head.pull_request);
    report.set_head_commit(head.commit);
    for (const std::string& note : loader.notes()) report.add_notes(note);
    if (contests.empty()) report.add_notes("All of its runs are excluded.");
    if (head.pull_request > 0 && !contests.empty() && base_revision.empty()) {
      ASSIGN_OR_RETURN(
          const storage::LazyLine line,
          loader.BaseLine(*contests.front().head.timeline.runs.back().run));
      RETURN_IF_ERROR(AddOpenIncidents(line, report));
    }
    return report;
  }

  // Those of the target branch that the base, the end of `line`, has.
  absl::Status AddOpenIncidents(const storage::LazyLine& line,
                                v1::Comparison& report) const {
    const storage::Branch branch{project.id, report.base_branch()};
    ASSIGN_OR_RETURN(const auto open,
                     storage::ListIncidents(
                         transaction, branch,
                         {.states = std::vector<int64_t>{v1::STATE_OPEN}}));
    std::vector<std::string> commits;
    commits.reserve(open.items.size());
    for (const v1::Incident& incident : open.items) {
      commits.push_back(incident.commit());
    }
    ASSIGN_OR_RETURN(const auto in_base, line.Among(commits));
    std::vector<v1::Finding> findings;
    for (const v1::Incident& incident : open.items) {
      if (!in_base.contains(incident.commit())) continue;
      if (incident.finding_count() <= incident.findings_size()) {
        findings.insert(findings.end(), incident.findings().begin(),
                        incident.findings().end());
        continue;
      }
      ASSIGN_OR_RETURN(const auto all,
                       storage::ListFindings(transaction, branch,
                                             {.incident_id = incident.id()}));
      findings.insert(findings.end(), all.items.begin(), all.items.end());
    }
    analysis::AddIncidentRegains(findings, report);
    return absl::OkStatus();
  }

  // Whichever part of the head was judged, all of it counts as reported.
  absl::Status AddPendingEnvironments(v1::Comparison& report) const {
    if (options.policy.expected_environments().empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const model::Runs runs,
                     storage::ListRuns(transaction, project.id,
                                       {.pull_request = head.pull_request}));
    for (const std::string& name : options.policy.expected_environments()) {
      if (std::ranges::none_of(runs, [&](const v1::Run& run) {
            return run.environment() == name && !run.has_exclusion() &&
                   HeadCommitOf(run) == head.commit;
          })) {
        report.add_pending_environments(name);
      }
    }
    return absl::OkStatus();
  }

  absl::Status Run(const std::string& base_revision,
                   v1::Comparison* report) const {
    ASSIGN_OR_RETURN(*report, Judge(base_revision));
    if (head.pull_request == 0) return absl::OkStatus();
    if (!base_revision.empty()) {
      ASSIGN_OR_RETURN(const v1::Comparison own, Judge(""));
      analysis::AddRegainsSince(base_revision, own, *report);
    }
    return AddPendingEnvironments(*report);
  }

  storage::Transaction& transaction;
  const storage::Project& project;
  storage::LineReader& lines;
  const Head& head;
  const analysis::CompareOptions& options;
};

absl::Status CompareStoredRuns(storage::Transaction& transaction,
                               const storage::Project& project,
                               const v1::CompareRequest& request,
                               v1::Comparison* report) {
  storage::LineReader lines(transaction, project);
  ASSIGN_OR_RETURN(const Head head,
                   ChooseHead(transaction, project.id, lines, request));
  analysis::CompareOptions options{.with_values = request.with_values()};
  ASSIGN_OR_RETURN(options.policy,
                   storage::LoadPolicy(transaction, project.id));
  return ComparisonQuery{transaction, project, lines, head, options}.Run(
      request.base_revision(), report);
}

absl::Status ApplyDecisions(storage::Transaction& transaction,
                            int64_t project_id, v1::Comparison& report) {
  if (report.pull_request() == 0) return absl::OkStatus();
  ASSIGN_OR_RETURN(const auto decisions,
                   storage::ListPullRequestDecisions(transaction, project_id,
                                                     report.pull_request()));
  if (decisions.empty()) return absl::OkStatus();
  for (const auto& decision : decisions) *report.add_triage() = decision.triage;
  analysis::AcceptSlowdowns(ExcusedSlowdowns(decisions, report.head_commit()),
                            report);
  return absl::OkStatus();
}

}  // namespace

absl::Status Compare(storage::Database& database,
                     const v1::CompareRequest& request,
                     v1::Comparison* comparison) {
  const auto read = [&](storage::Transaction& transaction,
                        const storage::Project& project) -> absl::Status {
    RETURN_IF_ERROR(
        CompareStoredRuns(transaction, project, request, comparison));
    return ApplyDecisions(transaction, project.id, *comparison);
  };
  return runtime::ReadProject(database, request.project(), read);
}

absl::Status CompareUndecided(storage::Database& database,
                              const v1::CompareRequest& request,
                              v1::Comparison* comparison) {
  const auto read = [&](storage::Transaction& transaction,
                        const storage::Project& project) {
    return CompareStoredRuns(transaction, project, request, comparison);
  };
  return runtime::ReadProject(database, request.project(), read);
}

}  // namespace benchwatch::statistics
