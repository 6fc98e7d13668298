#include "core/analysis/incidents/reconcile.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "core/model/series.h"
#include "core/model/unicode.h"

namespace benchwatch::analysis {
namespace {

// Positions in the first-parent history, both ends included.
struct PositionRange {
  int first;
  int last;
};

// A force push may have taken either end of a range out of the history.
std::optional<PositionRange> PositionsOfCommits(
    const model::FirstParentHistory& first_parents,
    std::initializer_list<absl::string_view> commits) {
  std::optional<PositionRange> reach;
  for (const absl::string_view commit : commits) {
    if (const std::optional<int> at = first_parents.Find(commit)) {
      reach = {std::min(*at, reach ? reach->first : *at),
               std::max(*at, reach ? reach->last : *at)};
    }
  }
  return reach;
}

std::optional<PositionRange> PositionsOf(
    const model::FirstParentHistory& first_parents,
    const v1::Finding& finding) {
  return PositionsOfCommits(
      first_parents,
      {finding.last_good_commit(), finding.commit(), finding.first_bad_commit(),
       finding.drift().end_commit()});
}

std::optional<PositionRange> PositionsOf(
    const model::FirstParentHistory& first_parents,
    const v1::Incident& incident) {
  return PositionsOfCommits(first_parents,
                            {incident.last_good_commit(), incident.commit(),
                             incident.first_bad_commit()});
}

// How far apart two ranges' ends are; nothing unless they overlap or touch.
std::optional<int> DistanceIfTouching(const std::optional<PositionRange>& a,
                                      const std::optional<PositionRange>& b) {
  if (!a || !b || a->first > b->last || b->first > a->last) return std::nullopt;
  return std::abs(a->first - b->first) + std::abs(a->last - b->last);
}

auto MatchingKey(const v1::Finding& finding) {
  const bool rose = finding.effect() == v1::EFFECT_CHANGE &&
                    finding.after() > finding.before();
  // A finding that release 0.1.0 stored may be in another normal form.
  return std::tuple(finding.environment(),
                    model::ToNfc(model::SeriesKey(finding)), finding.job(),
                    finding.kind(), finding.effect(), rose,
                    finding.budget().exceeded());
}

// For each finding, the known one that it continues, or null.
std::vector<const v1::Finding*> MatchKnownFindings(
    const PreviousAnalysis& known,
    const model::FirstParentHistory& first_parents,
    const std::vector<v1::Finding>& findings) {
  struct Earlier {
    const v1::Finding* finding;
    bool withdrawn;
    std::optional<PositionRange> reach;
  };
  absl::flat_hash_map<decltype(MatchingKey({})), std::vector<Earlier>> by_key;
  for (const auto* list : {&known.findings, &known.withdrawn_findings}) {
    for (const v1::Finding& finding : *list) {
      by_key[MatchingKey(finding)].push_back(
          {&finding, list != &known.findings,
           PositionsOf(first_parents, finding)});
    }
  }
  // The best pairs first: live before withdrawn, then near, then old.
  std::vector<std::tuple<bool, int, int64_t, size_t, const v1::Finding*>> pairs;
  for (size_t i = 0; i < findings.size(); ++i) {
    const std::optional<PositionRange> reach =
        PositionsOf(first_parents, findings[i]);
    for (const Earlier& earlier : by_key[MatchingKey(findings[i])]) {
      if (const auto distance = DistanceIfTouching(reach, earlier.reach)) {
        pairs.emplace_back(earlier.withdrawn, *distance, earlier.finding->id(),
                           i, earlier.finding);
      }
    }
  }
  std::ranges::sort(pairs);
  std::vector<const v1::Finding*> matches(findings.size());
  absl::flat_hash_set<int64_t> taken;
  for (const auto& [withdrawn, distance, id, index, earlier] : pairs) {
    if (matches[index] == nullptr && taken.insert(id).second) {
      matches[index] = earlier;
    }
  }
  return matches;
}

// For each group, the known incidents that it continues, oldest first.
std::vector<std::vector<const v1::Incident*>> MatchKnownIncidents(
    const PreviousAnalysis& known,
    const model::FirstParentHistory& first_parents,
    const std::vector<IncidentGroup>& groups,
    const std::vector<const v1::Finding*>& matches) {
  // By incident id, then by group. A gating finding outweighs any others.
  absl::flat_hash_map<int64_t, std::map<size_t, std::pair<int, int>>> votes;
  for (size_t group = 0; group < groups.size(); ++group) {
    for (const int index : groups[group].findings) {
      if (const v1::Finding* earlier = matches[index]) {
        auto& [gating, auxiliary] = votes[earlier->incident_id()][group];
        ++(earlier->auxiliary() ? auxiliary : gating);
      }
    }
  }
  std::vector<std::vector<const v1::Incident*>> continued(groups.size());
  std::vector<const v1::Incident*> orphans;
  for (const v1::Incident& incident : known.incidents) {
    const auto& own = votes[incident.id()];
    if (own.empty()) {
      orphans.push_back(&incident);
      continue;
    }
    const auto winner = std::ranges::max_element(
        own, {}, [](const auto& entry) { return entry.second; });
    continued[winner->first].push_back(&incident);
  }
  // Other findings at the same place, such as a step that turned out to be a
  // drift, are the same incident and not a second one.
  std::ranges::sort(orphans, {}, [](const v1::Incident* incident) {
    return std::pair(incident->state() == v1::STATE_WITHDRAWN, incident->id());
  });
  for (size_t group = 0; group < groups.size(); ++group) {
    std::ranges::sort(continued[group], {}, &v1::Incident::id);
    const auto reach = PositionsOf(first_parents, groups[group].incident);
    const auto heir = std::ranges::find_if(orphans, [&](const auto* orphan) {
      // A wrong parent may have withdrawn it for a while, and made a newer one.
      if (!continued[group].empty() &&
          (orphan->id() > continued[group].front()->id() ||
           orphan->commit() != groups[group].incident.commit())) {
        return false;
      }
      return DistanceIfTouching(reach, PositionsOf(first_parents, *orphan))
          .has_value();
    });
    if (heir == orphans.end()) continue;
    continued[group].insert(continued[group].begin(), *heir);
    orphans.erase(heir);
  }
  return continued;
}

// Finds the incidents of other branches that are also this branch's.
class IncidentsOnOtherBranches {
 public:
  IncidentsOnOtherBranches(const PreviousAnalysis& known,
                           const model::FirstParentHistory& first_parents)
      : first_parents_(first_parents) {
    for (const v1::Incident& incident : known.incidents)
      used_.insert(incident.id());
    for (const v1::Incident& other : known.incidents_elsewhere) {
      shared_.insert(other.id());
      const std::optional<int> at = first_parents.Find(other.commit());
      if (at && other.state() != v1::STATE_WITHDRAWN)
        candidates_.emplace(*at, &other);
    }
  }

  // The incident of another branch whose id `incident` is to take in place of
  // the id of `own`. Null if there is none.
  const v1::Incident* Take(const v1::Incident& incident,
                           const v1::Incident* own) {
    if (own != nullptr && shared_.contains(own->id())) return nullptr;
    const int last =
        first_parents_.Find(incident.first_bad_commit()).value_or(-1);
    // A change between two nights has one commit at both ends.
    const int last_good = std::min(
        last - 1,
        first_parents_.Find(incident.last_good_commit()).value_or(last));
    for (auto it = candidates_.upper_bound(last_good);
         it != candidates_.end() && it->first <= last; ++it) {
      const v1::Incident* twin = it->second;
      if ((own == nullptr || twin->id() < own->id()) &&
          used_.insert(twin->id()).second)
        return twin;
    }
    return nullptr;
  }

 private:
  const model::FirstParentHistory& first_parents_;
  // By the position of their commit.
  std::multimap<int, const v1::Incident*> candidates_;
  absl::flat_hash_set<int64_t> used_;
  absl::flat_hash_set<int64_t> shared_;
};

void WithdrawUnsupported(const PreviousAnalysis& known, Reconciled& result) {
  absl::flat_hash_set<int64_t> supported;
  for (const v1::Incident& incident : result.incidents) {
    supported.insert(incident.id());
  }
  for (const v1::Incident& incident : known.incidents) {
    if (supported.contains(incident.id()) ||
        result.merges.contains(incident.id()) ||
        incident.state() == v1::STATE_WITHDRAWN) {
      continue;
    }
    result.incidents.emplace_back(incident).set_state(v1::STATE_WITHDRAWN);
    result.news.insert(incident.id());
  }
}

}  // namespace

Reconciled Reconcile(const PreviousAnalysis& known,
                     const model::FirstParentHistory& first_parents,
                     std::vector<v1::Finding> findings,
                     std::vector<IncidentGroup> groups) {
  const auto matches = MatchKnownFindings(known, first_parents, findings);
  auto continued = MatchKnownIncidents(known, first_parents, groups, matches);
  Reconciled result{std::move(findings)};
  int64_t finding_id = known.last_finding_id;
  for (size_t i = 0; i < matches.size(); ++i) {
    result.findings[i].set_id(matches[i] ? matches[i]->id() : ++finding_id);
    result.findings[i].set_branch(known.branch);
  }

  IncidentsOnOtherBranches twins(known, first_parents);
  int64_t incident_id = known.last_incident_id;
  for (size_t i = 0; i < groups.size(); ++i) {
    v1::Incident& incident =
        result.incidents.emplace_back(std::move(groups[i].incident));
    if (const v1::Incident* twin = twins.Take(
            incident, continued[i].empty() ? nullptr : continued[i][0])) {
      continued[i].insert(continued[i].begin(), twin);
    }
    incident.set_id(continued[i].empty() ? ++incident_id
                                         : continued[i][0]->id());
    incident.set_branch(known.branch);
    for (const int index : groups[i].findings) {
      result.findings[index].set_incident_id(incident.id());
      if (incident.findings_size() < kMaxListedFindings) {
        *incident.add_findings() = result.findings[index];
      }
    }
    if (continued[i].empty() && !incident.imported()) {
      result.news.insert(incident.id());
    }
    for (const v1::Incident* earlier : continued[i]) {
      if (earlier->id() != incident.id()) {
        result.merges[earlier->id()] = incident.id();
      }
      if (earlier->imported() != incident.imported() ||
          earlier->state() != incident.state()) {
        result.news.insert(incident.id());
      }
    }
  }
  WithdrawUnsupported(known, result);
  return result;
}

}  // namespace benchwatch::analysis
