// GroupIncidents: from regressions to their causes.
#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/analysis/findings/findings.h"
#include "core/analysis/findings/placed_finding.h"
#include "core/analysis/incidents/incident_state.h"
#include "core/analysis/incidents/shared_commits.h"
#include "core/stats/change_points/changes.h"

namespace benchwatch::analysis {
namespace {

// The regressions that one commit explains, and their relapses.
struct Cause {
  CommitRange range;
  // Indexes of findings.
  std::vector<int> members;
};

class IncidentBuilder {
 public:
  IncidentBuilder(absl::Span<const v1::Finding> findings,
                  const model::FirstParentHistory& first_parents)
      : findings_(findings),
        first_parents_(first_parents),
        ranges_(findings.size()) {
    for (int i = 0; i < std::ssize(findings); ++i) {
      const std::optional<CommitRange> range =
          RangeOf(findings[i], first_parents);
      if (!range) continue;
      ranges_[i] = *range;
      by_subject_[SubjectKey(findings[i])].push_back(i);
      if (findings[i].effect() == v1::EFFECT_REGRESSION) {
        regressions_.push_back(i);
      }
    }
  }

  // Oldest first.
  std::vector<Cause> FindCauses() const {
    std::vector<Cause> causes;
    std::vector<int> cause_of(findings_.size(), -1);
    for (const std::vector<int>& group : GroupsInOrder()) {
      // What else got worse when a change was put back is part of its relapse.
      std::vector<int> fresh;
      int relapsed = -1;
      for (const int member : group) {
        const std::optional<int> first = FirstRegression(member);
        if (first && cause_of[*first] >= 0) {
          relapsed = cause_of[member] = cause_of[*first];
          causes[relapsed].members.push_back(member);
        } else {
          fresh.push_back(member);
        }
      }
      if (relapsed < 0 || 2 * Gating(fresh) > Gating(group)) {
        relapsed = static_cast<int>(causes.size());
        causes.push_back({SharedRange(fresh)});
      }
      for (const int member : fresh) {
        cause_of[member] = relapsed;
        causes[relapsed].members.push_back(member);
      }
    }
    std::ranges::stable_sort(
        causes, {}, [](const Cause& cause) { return cause.range.commit; });
    return causes;
  }

  IncidentGroup Describe(const Cause& cause) const {
    IncidentGroup group{.findings = LargestFirst(cause.members)};
    v1::Incident& incident = group.incident;
    const auto commits = first_parents_.commits();
    const v1::Commit& commit = commits[cause.range.commit];
    incident.set_commit(commit.revision());
    if (commit.has_time()) *incident.mutable_commit_time() = commit.time();
    incident.set_commit_subject(commit.subject());
    if (std::ranges::any_of(
            cause.members,
            [&](int index) {
              return !findings_[index].last_good_commit().empty();
            }) &&
        cause.range.last_good >= 0) {
      incident.set_last_good_commit(commits[cause.range.last_good].revision());
    }
    incident.set_first_bad_commit(commits[cause.range.first_bad].revision());
    incident.set_commit_count(cause.range.first_bad - cause.range.last_good);
    incident.set_finding_count(static_cast<int>(group.findings.size()));

    std::vector<const v1::Finding*> members;
    std::set<absl::string_view> environments;
    for (const int index : group.findings) {
      const v1::Finding& finding = *members.emplace_back(&findings_[index]);
      environments.insert(finding.environment());
      if (finding.suite_moved() && incident.hardware_changes().empty()) {
        *incident.mutable_hardware_changes() = finding.hardware_changes();
      }
    }
    for (const absl::string_view environment : environments) {
      incident.add_environments(std::string(environment));
    }
    SetIncidentState(members, first_parents_, incident);
    return group;
  }

  // Whether the environment measured some of the incident's largest findings
  // for long enough to see them, and they did not move.
  bool Unaffected(const model::Timeline& timeline, const CommitRange& range,
                  const IncidentGroup& group, HasSeries has_series) const {
    constexpr size_t kLargestFindings = 10;
    const auto& affected = group.incident.environments();
    if (std::ranges::count(affected, timeline.environment) > 0 ||
        TimelineIndex(timeline, first_parents_, range.last_good + 1) <
            stats::kLastingPoints ||
        TimelineIndex(timeline, first_parents_, range.first_bad) +
                stats::kLastingPoints >
            std::ssize(timeline.commits)) {
      return false;
    }
    bool measured = false;
    for (const int index :
         absl::MakeSpan(group.findings).subspan(0, kLargestFindings)) {
      const v1::Finding& finding = findings_[index];
      if (finding.benchmark().empty() ||
          !has_series(timeline.environment, finding)) {
        continue;
      }
      if (MovedNear(timeline.environment, index)) return false;
      measured = true;
    }
    return measured;
  }

 private:
  std::vector<std::vector<int>> GroupsInOrder() const {
    std::vector<SuspectRange> suspects;
    suspects.reserve(regressions_.size());
    for (const int index : regressions_) {
      suspects.push_back({ranges_[index], !findings_[index].auxiliary()});
    }
    std::vector<std::vector<int>> groups;
    std::map<int, std::vector<int>> by_position;
    for (std::vector<int>& group : GroupBySharedCommit(suspects)) {
      for (int& member : group) member = regressions_[member];
      const int position = SharedRange(group).commit;
      std::ranges::copy(group, std::back_inserter(by_position[position]));
    }
    groups.reserve(by_position.size());
    for (auto& [position, group] : by_position) {
      groups.push_back(std::move(group));
    }
    return groups;
  }

  int Gating(const std::vector<int>& members) const {
    return static_cast<int>(std::ranges::count_if(
        members, [&](int index) { return !findings_[index].auxiliary(); }));
  }

  // The commits that all members hold, and the one that most of them name.
  CommitRange SharedRange(const std::vector<int>& members) const {
    CommitRange shared = ranges_[members.front()];
    std::map<int, double> named;
    for (const int index : members) {
      shared.last_good = std::max(shared.last_good, ranges_[index].last_good);
      shared.first_bad = std::min(shared.first_bad, ranges_[index].first_bad);
      named[ranges_[index].commit] += LossOf(findings_[index]);
    }
    shared.commit = shared.first_bad;
    for (double most = 0; const auto& [position, weight] : named) {
      if (position > shared.last_good && position <= shared.first_bad &&
          weight > most) {
        most = weight;
        shared.commit = position;
      }
    }
    return shared;
  }

  // The findings of one subject from the commit at `position` on.
  absl::Span<const int> From(const std::string& subject, int position) const {
    const auto found = by_subject_.find(subject);
    if (found == by_subject_.end()) return {};
    const std::vector<int>& all = found->second;
    const auto first = std::ranges::lower_bound(
        all, position, {}, [&](int index) { return ranges_[index].commit; });
    return absl::MakeSpan(all).subspan(first - all.begin());
  }

  // The finding that this one is a relapse of.
  std::optional<int> FirstRegression(int index) const {
    const std::optional<int> position =
        first_parents_.Find(findings_[index].relapse_of());
    if (!position) return std::nullopt;
    const auto later = From(SubjectKey(findings_[index]), *position);
    if (later.empty() || later.front() == index) return std::nullopt;
    return later.front();
  }

  bool MovedNear(const std::string& environment, int index) const {
    constexpr int kNearCommits = 3;
    v1::Finding twin = findings_[index];
    twin.set_environment(environment);
    const CommitRange& range = ranges_[index];
    const auto later = From(SubjectKey(twin), range.last_good - kNearCommits);
    return !later.empty() &&
           ranges_[later.front()].last_good < range.first_bad + kNearCommits;
  }

  std::vector<int> LargestFirst(const std::vector<int>& members) const {
    std::vector<std::tuple<bool, double, int>> keyed;
    keyed.reserve(members.size());
    for (const int index : members) {
      const v1::Finding& finding = findings_[index];
      keyed.emplace_back(finding.auxiliary(), -LossOf(finding), index);
    }
    std::ranges::sort(keyed);
    std::vector<int> sorted;
    sorted.reserve(keyed.size());
    for (const auto& key : keyed) sorted.push_back(std::get<int>(key));
    return sorted;
  }

  absl::Span<const v1::Finding> findings_;
  const model::FirstParentHistory& first_parents_;
  std::vector<CommitRange> ranges_;
  std::vector<int> regressions_;
  // In commit order, as the findings are.
  absl::flat_hash_map<std::string, std::vector<int>> by_subject_;
};

}  // namespace

std::vector<IncidentGroup> GroupIncidents(
    absl::Span<const v1::Finding> findings,
    const model::FirstParentHistory& first_parents,
    absl::Span<const model::Timeline> timelines, HasSeries has_series) {
  const IncidentBuilder builder(findings, first_parents);
  std::vector<IncidentGroup> groups;
  for (const Cause& cause : builder.FindCauses()) {
    IncidentGroup& group = groups.emplace_back(builder.Describe(cause));
    for (const model::Timeline& timeline : timelines) {
      if (builder.Unaffected(timeline, cause.range, group, has_series)) {
        group.incident.add_unaffected_environments(timeline.environment);
      }
    }
  }
  return groups;
}

}  // namespace benchwatch::analysis
