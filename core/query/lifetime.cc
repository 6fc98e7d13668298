#include "core/query/lifetime.h"

#include <algorithm>
#include <cstddef>
#include <iterator>

#include "absl/container/flat_hash_map.h"

namespace benchwatch::query {
namespace {

bool LifetimesOverlap(const Lifetime& a, const Lifetime& b) {
  return a.first->commit <= b.last->commit && b.first->commit <= a.last->commit;
}

}  // namespace

bool CoOccurrence::ShareRun(const Lifetime& a, const Lifetime& b) {
  if (!LifetimesOverlap(a, b)) return false;
  if (a.first == b.first || a.last == b.last) return true;
  ListGroups();
  return CountShared(a, b, of_runs_) > 0;
}

bool CoOccurrence::ShareCommit(const Lifetime& a, const Lifetime& b) {
  return a.first->commit == b.first->commit ||
         a.last->commit == b.last->commit || CountSharedCommits(a, b) > 0;
}

int CoOccurrence::CountSharedCommits(const Lifetime& a, const Lifetime& b) {
  if (!LifetimesOverlap(a, b)) return 0;
  ListGroups();
  return CountShared(a, b, of_commits_);
}

int CoOccurrence::CountShared(const Lifetime& a, const Lifetime& b,
                              const std::vector<Group>& groups) {
  int shared = 0;
  for (const Group& group : groups) {
    const auto has = [&](int64_t id) { return group.series.contains(id); };
    if (std::ranges::any_of(a.ids, has) && std::ranges::any_of(b.ids, has))
      shared += group.count;
  }
  return shared;
}

void CoOccurrence::ListGroups() {
  if (!of_runs_.empty()) return;
  using Places = absl::flat_hash_map<std::vector<int64_t>, size_t>;
  const auto add = [](const IdSet& series, Places& places,
                      std::vector<Group>& groups) {
    const auto [place, added] =
        places.try_emplace(series.bounds(), groups.size());
    if (added) groups.push_back({series});
    ++groups[place->second].count;
  };
  Places of_run;
  for (const model::TimelineRun& run : timeline_.runs)
    add(*entries_[run.row].series, of_run, of_runs_);
  Places of_commit;
  for (int commit = 0; commit < std::ssize(timeline_.commits); ++commit) {
    add(SeriesOf(entries_, model::RunsAt(timeline_, commit, commit + 1)),
        of_commit, of_commits_);
  }
}

}  // namespace benchwatch::query
