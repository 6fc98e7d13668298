#include "clients/cli/flags/selection.h"

#include <set>

#include "absl/strings/str_cat.h"
#include "core/model/keep_if.h"
#include "core/model/text.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::cli {
namespace {

std::set<std::string> IdentifyAll(
    const google::protobuf::RepeatedPtrField<v1::Finding>& findings) {
  std::set<std::string> keys;
  for (const v1::Finding& finding : findings) {
    keys.insert(report::FindingKey(finding));
  }
  return keys;
}

// Those at the commit, and all of an incident that is there.
void KeepCommit(const std::string& commit, v1::Detection& detection) {
  std::set<std::string> in_incidents;
  for (const v1::Incident& incident : detection.incidents()) {
    if (incident.commit().starts_with(commit)) {
      in_incidents.merge(IdentifyAll(incident.findings()));
    }
  }
  model::KeepIf(*detection.mutable_changes(), [&](const v1::Finding& finding) {
    return finding.commit().starts_with(commit) ||
           in_incidents.contains(report::FindingKey(finding));
  });
}

void TrimIncidents(v1::Detection& detection) {
  const std::set<std::string> kept = IdentifyAll(detection.changes());
  for (v1::Incident& incident : *detection.mutable_incidents()) {
    const int listed = incident.findings_size();
    model::KeepIf(*incident.mutable_findings(),
                  [&kept](const v1::Finding& finding) {
                    return kept.contains(report::FindingKey(finding));
                  });
    if (incident.findings_size() < listed) {
      incident.set_finding_count(incident.findings_size());
    }
  }
  model::KeepIf(*detection.mutable_incidents(),
                [](const v1::Incident& incident) {
                  return !incident.findings().empty();
                });
}

}  // namespace

void FindingSelection::AddFlags(Flags& flags) {
  flags.StartGroup("Choosing findings");
  flags.AddText("--branch NAME", "Instead of the default branch.", &branch);
  flags.AddText("--benchmark NAME",
                "Only this benchmark, or any with the words of NAME.",
                &benchmark);
  flags.AddText("--environment NAME", "Only this environment.", &environment);
  flags.AddText("--commit REV", "Only what changed at this commit, in full.",
                &commit);
  flags.AddNumber("--limit N", "Only the newest N findings.", 1, &limit);
  flags.AddSwitch("--all", "List every incident and finding in full.", &all);
}

void FindingSelection::Apply(v1::Detection& detection) const {
  auto& changes = *detection.mutable_changes();
  const int count = changes.size();
  if (!commit.empty()) KeepCommit(commit, detection);
  const model::NameMatcher matches(benchmark, changes);
  model::KeepIf(changes, [&](const v1::Finding& finding) {
    return matches(finding) &&
           (environment.empty() || finding.environment() == environment);
  });
  if (limit > 0 && changes.size() > limit) {
    changes.DeleteSubrange(0, changes.size() - limit);
  }
  if (changes.size() < count) TrimIncidents(detection);
}

absl::Status FindingSelection::RequireSeries(
    const google::protobuf::RepeatedPtrField<v1::Series>& series) const {
  const model::NameMatcher matches(benchmark, series);
  if (std::ranges::any_of(series, [&](const v1::Series& one) {
        return matches(one) &&
               (environment.empty() || one.environment() == environment);
      })) {
    return absl::OkStatus();
  }
  return absl::NotFoundError(absl::StrCat(
      "there is no benchmark",
      benchmark.empty() ? "" : " named like " + model::Quote(benchmark),
      environment.empty()
          ? ""
          : " in the environment " + model::Quote(environment)));
}

report::FindingsStyle FindingSelection::Style(const std::string& scope) const {
  const std::string choice = report::JoinFacts(
      {benchmark.empty() ? "" : "only " + model::Quote(benchmark),
       environment.empty() ? "" : "only on " + environment,
       commit.empty() ? "" : "only at " + commit,
       limit == 0
           ? ""
           : "only the newest " + report::FormatCount(limit, "finding")});
  return {.scope = report::JoinFacts({scope, choice}),
          .filtered = !choice.empty(),
          .all = all || !commit.empty()};
}

}  // namespace benchwatch::cli
