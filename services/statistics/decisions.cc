#include "services/statistics/decisions.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/analysis/compare_acceptance.h"
#include "services/statistics/comparison_head.h"
#include "storage/runs.h"

namespace benchwatch::statistics {
namespace {

using Decisions = std::vector<storage::PullRequestDecision>;

bool CoversIncident(const v1::Comparison& covered,
                    const v1::Incident& incident) {
  return !incident.findings().empty() &&
         std::ranges::all_of(incident.findings(), [&](const auto& finding) {
           return finding.auxiliary() ||
                  analysis::CoversFinding(covered, finding);
         });
}

// By a fast-forward, a merge, or a squash with the forges' usual subject.
bool LandsPullRequest(const v1::Commit& commit, int number,
                      const model::Runs& runs) {
  return commit.subject().ends_with(absl::StrCat("(#", number, ")")) ||
         std::ranges::any_of(runs, [&](const v1::Run& run) {
           const std::string& head = HeadCommitOf(run);
           return commit.revision() == head ||
                  (commit.parents_size() > 1 && commit.parents(1) == head);
         });
}

absl::StatusOr<bool> BroughtIn(storage::Transaction& transaction,
                               int64_t project_id, int number,
                               const model::Line& line,
                               const v1::Incident& incident) {
  const std::optional<int> good = line.Find(incident.last_good_commit());
  const std::optional<int> bad = line.Find(incident.first_bad_commit());
  if (!good || !bad) return false;
  ASSIGN_OR_RETURN(
      const model::Runs runs,
      storage::ListRuns(transaction, project_id, {.pull_request = number}));
  for (int i = *good + 1; i <= *bad; ++i) {
    if (LandsPullRequest(line.commits()[i], number, runs)) return true;
  }
  return false;
}

// `decisions` must hold an acceptance.
v1::Triage InheritedTriage(const Decisions& decisions) {
  v1::Triage inherited;
  std::string bug;
  for (const storage::PullRequestDecision& decision : decisions) {
    const v1::Triage& triage = decision.triage;
    if (triage.disposition() == v1::DISPOSITION_ACCEPTED) inherited = triage;
    if (!triage.bug().empty()) bug = triage.bug();
  }
  inherited.set_bug(bug);
  inherited.set_reason(
      absl::StrCat(inherited.reason(), inherited.reason().empty() ? "" : " ",
                   "(on pull request ", decisions.front().pull_request, ")"));
  return inherited;
}

}  // namespace

bool Excuses(v1::Disposition disposition) {
  return disposition == v1::DISPOSITION_ACCEPTED ||
         disposition == v1::DISPOSITION_NOISE;
}

v1::Comparison ExcusedSlowdowns(
    absl::Span<const storage::PullRequestDecision> decisions,
    const std::string& commit) {
  v1::Comparison excused;
  for (const storage::PullRequestDecision& decision : decisions) {
    const v1::Disposition disposition = decision.triage.disposition();
    if (disposition == v1::DISPOSITION_UNSPECIFIED) continue;
    if (!Excuses(disposition)) {
      excused.Clear();
    } else if (disposition == v1::DISPOSITION_ACCEPTED ||
               decision.covered.head_commit() == commit) {
      excused.MergeFrom(decision.covered);
    }
  }
  return excused;
}

absl::Status InheritAcceptances(storage::Transaction& transaction,
                                int64_t project_id, const model::Line& line,
                                absl::Span<const v1::Incident> incidents) {
  if (incidents.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(Decisions all, storage::ListPullRequestDecisions(
                                      transaction, project_id, std::nullopt));
  std::map<int, Decisions> by_number;
  for (storage::PullRequestDecision& decision : all) {
    by_number[decision.pull_request].push_back(std::move(decision));
  }
  for (const auto& [number, decisions] : by_number) {
    const v1::Comparison accepted = ExcusedSlowdowns(decisions, "");
    for (const v1::Incident& incident : incidents) {
      if (incident.state() != v1::STATE_OPEN ||
          !CoversIncident(accepted, incident)) {
        continue;
      }
      v1::Incident known;
      known.set_id(incident.id());
      RETURN_IF_ERROR(storage::FillTriage(transaction, project_id, {&known}));
      if (known.disposition() != v1::DISPOSITION_UNSPECIFIED) continue;
      ASSIGN_OR_RETURN(const bool landed, BroughtIn(transaction, project_id,
                                                    number, line, incident));
      if (!landed) continue;
      RETURN_IF_ERROR(storage::AddIncidentTriage(
          transaction, project_id, incident.id(), InheritedTriage(decisions)));
    }
  }
  return absl::OkStatus();
}

}  // namespace benchwatch::statistics
