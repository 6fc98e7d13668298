#include "core/query/nightly_history.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "core/model/times.h"

namespace benchwatch::query {
namespace {

// No revision holds a NUL.
std::string NameOfNight(absl::string_view revision, int night) {
  return absl::StrCat(revision, absl::string_view("\0", 1), night);
}

std::string RevisionOf(const std::string& name) {
  return name.substr(0, name.find('\0'));
}

}  // namespace

NightlyHistory::NightlyHistory(const BranchHistory& branch) : branch_(branch) {
  if (std::ranges::all_of(
          branch.timelines, [](const model::Timeline& timeline) {
            return std::ranges::adjacent_find(timeline.commits) ==
                   timeline.commits.end();
          })) {
    return;
  }
  own_.emplace().timelines = branch.timelines;
  // When each later night first began, by revision.
  absl::flat_hash_map<std::string, std::vector<absl::Time>> dusks;
  for (model::Timeline& timeline : own_->timelines) {
    for (int first = 0, at = 1; at < std::ssize(timeline.commits); ++at) {
      const std::string& revision = timeline.commits[first];
      if (timeline.commits[at] != revision) {
        first = at;
        continue;
      }
      const int night = at - first;
      std::vector<absl::Time>& known = dusks[revision];
      known.resize(std::max<size_t>(known.size(), night),
                   absl::InfiniteFuture());
      const v1::Run& run = *model::RunsAt(timeline, at, at + 1).front().run;
      known[night - 1] =
          std::min(known[night - 1], model::FromProto(run.start_time()));
      timeline.commits[at] = NameOfNight(revision, night);
    }
  }
  std::vector<v1::Commit> commits;
  for (const v1::Commit& commit : branch.first_parents.commits()) {
    commits.push_back(commit);
    for (int night = 0; const absl::Time dusk : dusks[commit.revision()]) {
      v1::Commit& later = commits.emplace_back();
      later.set_revision(NameOfNight(commit.revision(), ++night));
      *later.mutable_time() = model::ToProto(dusk);
    }
  }
  own_->first_parents = model::FirstParentHistory(
      std::move(commits), branch.first_parents.approximate());
}

template <typename Change>
void NightlyHistory::NameRange(Change& change) const {
  const std::string good = RevisionOf(change.last_good_commit());
  const std::string bad = RevisionOf(change.first_bad_commit());
  int position = *branch_.first_parents.Find(RevisionOf(change.commit()));
  if (RevisionOf(change.commit()) == good) {
    if (bad == good) {
      *change.mutable_rerun_time() = change.commit_time();
    } else {
      ++position;
    }
  }
  const v1::Commit& commit = branch_.first_parents.commits()[position];
  change.set_commit(commit.revision());
  change.set_last_good_commit(good);
  change.set_first_bad_commit(bad);
  change.clear_commit_time();
  if (commit.has_time()) *change.mutable_commit_time() = commit.time();
  if (change.has_recovery()) {
    change.mutable_recovery()->set_commit(
        RevisionOf(change.recovery().commit()));
  }
}

void NightlyHistory::NameCommits(v1::Finding& finding) const {
  if (!own_) return;
  NameRange(finding);
  finding.set_relapse_of(RevisionOf(finding.relapse_of()));
  if (finding.has_drift()) {
    finding.mutable_drift()->set_end_commit(
        RevisionOf(finding.drift().end_commit()));
  }
}

void NightlyHistory::NameCommits(v1::Incident& incident) const {
  if (!own_) return;
  NameRange(incident);
  const model::FirstParentHistory& first_parents = branch_.first_parents;
  if (!incident.has_rerun_time()) {
    incident.set_commit_subject(
        first_parents.commits()[*first_parents.Find(incident.commit())]
            .subject());
  }
  if (const std::optional<int> good =
          first_parents.Find(incident.last_good_commit())) {
    incident.set_commit_count(*first_parents.Find(incident.first_bad_commit()) -
                              *good);
  }
}

}  // namespace benchwatch::query
