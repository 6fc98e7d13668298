#include "core/query/decisions.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/model/status_macros.h"

namespace benchwatch::query {
namespace {

// `decisions` must hold an acceptance.
v1::Triage InheritedTriage(absl::Span<const PullRequestDecision> decisions) {
  v1::Triage inherited;
  std::string bug;
  for (const PullRequestDecision& decision : decisions) {
    const v1::Triage& triage = decision.triage;
    if (triage.disposition() == v1::DISPOSITION_ACCEPTED) inherited = triage;
    if (!triage.bug().empty()) bug = triage.bug();
  }
  inherited.set_bug(bug);
  inherited.clear_assignee();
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

v1::Comparison ExcusedSlowdowns(absl::Span<const PullRequestDecision> decisions,
                                const std::string& commit) {
  v1::Comparison excused;
  for (const PullRequestDecision& decision : decisions) {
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

bool Acceptance::LandsWith(const v1::Commit& commit) const {
  return commit.subject().ends_with(absl::StrCat("(#", pull_request, ")")) ||
         heads.contains(commit.revision()) ||
         (commit.parents_size() > 1 && heads.contains(commit.parents(1)));
}

absl::StatusOr<std::vector<Acceptance>> ListAcceptances(RunStore& store) {
  ASSIGN_OR_RETURN(auto all, store.ListDecisions(std::nullopt));
  std::map<int, std::vector<PullRequestDecision>> by_number;
  for (PullRequestDecision& decision : all) {
    by_number[decision.pull_request].push_back(std::move(decision));
  }
  std::vector<Acceptance> acceptances;
  if (by_number.empty()) return acceptances;
  std::map<int, std::set<absl::string_view>> heads;
  std::map<int, std::string> targets;
  for (const RunEntry& entry : store.index().runs()) {
    const int number = entry.run->pull_request().number();
    if (!by_number.contains(number)) continue;
    heads[number].insert(entry.head_commit());
    targets[number] = store.index().BranchOrDefault(
        entry.run->pull_request().target_branch());
  }
  for (const auto& [number, decisions] : by_number) {
    v1::Comparison slowdowns = ExcusedSlowdowns(decisions, "");
    if (slowdowns.rows().empty() && slowdowns.suite_rows().empty()) continue;
    acceptances.push_back({number, InheritedTriage(decisions),
                           std::move(slowdowns), targets[number],
                           std::move(heads[number])});
  }
  return acceptances;
}

}  // namespace benchwatch::query
