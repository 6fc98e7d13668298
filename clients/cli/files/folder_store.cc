#include "clients/cli/files/folder_store.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <iterator>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "clients/cli/files/folder_index.h"
#include "clients/cli/files/input.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/model/times.h"

namespace benchwatch::cli {

absl::StatusOr<std::unique_ptr<FolderStore>> FolderStore::Open(
    const std::string& folder, v1::Policy policy, Console& console) {
  std::unique_ptr<FolderStore> store(new FolderStore(folder, console));
  ASSIGN_OR_RETURN(store->contents_,
                   IndexFolder(folder, console,
                               [&](const std::string& path, model::Runs runs) {
                                 store->read_[path] = std::move(runs);
                               }));
  store->MakeIndex(std::move(policy));
  return store;
}

query::IdSet FolderStore::ClaimsOf(int row) const {
  const auto& bounds = places_[row].file->runs(places_[row].run).claims();
  return query::IdSet::FromBounds({bounds.begin(), bounds.end()});
}

void FolderStore::MakeIndex(v1::Policy policy) {
  query::Catalog catalog;
  for (const v1::Series& series : contents_.series()) {
    catalog.push_back(&series_.emplace_back(query::StoredSeries{
        series.environment(), model::SeriesKey(series), series.auxiliary()}));
  }
  std::vector<query::RunEntry> entries;
  absl::flat_hash_set<absl::string_view> request_ids;
  // What runs that enter history claim: the others, and the restricted.
  std::array<query::IdSet, 2> claimed;
  for (v1::IndexedFile& file : *contents_.mutable_files()) {
    for (int place = 0; place < file.runs_size(); ++place) {
      v1::Run& run = *file.mutable_runs(place)->mutable_run();
      if (!run.request_id().empty() &&
          !request_ids.insert(run.request_id()).second)
        continue;
      const int row = static_cast<int>(places_.size());
      places_.push_back({&file, place});
      run.set_id(row + 1);
      const auto& bounds = file.runs(place).series();
      if (series_sets_.empty() ||
          !std::ranges::equal(bounds, series_sets_.back().bounds())) {
        series_sets_.push_back(
            query::IdSet::FromBounds({bounds.begin(), bounds.end()}));
      }
      query::RunEntry& entry = entries.emplace_back(
          query::RunEntry{.run = &run,
                          .commit = run.commit(),
                          .series = &series_sets_.back(),
                          .enters_history = model::EntersHistory(run)});
      if (entry.enters_history)
        claimed[run.restricted() ? 1 : 0] |= ClaimsOf(row);
      if (!run.has_pull_request()) continue;
      for (const int64_t id : ClaimsOf(row).ids()) {
        const v1::Commit& claim = contents_.claims(static_cast<int>(id));
        if (claim.revision() == run.commit() && claim.has_time()) {
          entry.commit_time = model::FromProto(claim.time());
        }
      }
    }
  }
  model::CommitGraph graph;
  for (const bool restricted : {false, true}) {
    for (const int64_t id : claimed[restricted ? 1 : 0].ids()) {
      graph.BorrowCommit(&contents_.claims(static_cast<int>(id)), restricted);
    }
  }
  index_.emplace(std::move(entries), std::move(catalog), std::move(graph),
                 std::move(policy));
}

absl::StatusOr<const v1::Run*> FolderStore::ReadRun(int row) {
  const auto [file, place] = places_[row];
  const std::string path = std::filesystem::path(folder_) / file->path();
  const auto [runs, unread] = read_.try_emplace(file->path());
  if (unread) {
    ASSIGN_OR_RETURN(v1::Results results, ReadHistory({path}, {}, console_));
    runs->second = std::move(*results.mutable_runs());
  }
  if (runs->second.size() != file->runs_size()) {
    return absl::InvalidArgumentError(path +
                                      " changed while it was read; try again");
  }
  return &runs->second[place];
}

absl::StatusOr<v1::Run> FolderStore::LoadRun(int row) {
  ASSIGN_OR_RETURN(const v1::Run* run, ReadRun(row));
  return *run;
}

absl::StatusOr<query::RunProfiles> FolderStore::LoadProfiles(int row) {
  ASSIGN_OR_RETURN(const v1::Run* run, ReadRun(row));
  return run->profiles();
}

absl::StatusOr<std::vector<v1::Commit>> FolderStore::LoadAncestry(int row) {
  std::vector<v1::Commit> ancestry;
  for (const int64_t id : ClaimsOf(row).ids()) {
    ancestry.push_back(contents_.claims(static_cast<int>(id)));
  }
  return ancestry;
}

absl::StatusOr<std::vector<query::SeriesObservations>>
FolderStore::LoadObservations(const model::Timeline& timeline,
                              const query::IdSet& series, int sampled_commits) {
  std::vector<query::SeriesObservations> found;
  absl::flat_hash_map<absl::string_view, size_t> places;
  for (const int64_t id : series.ids()) {
    if (series_[id].environment != timeline.environment) continue;
    places[series_[id].key] = found.size();
    found.push_back({id});
  }
  const int first_sampled =
      static_cast<int>(timeline.commits.size()) - sampled_commits;
  for (int index = 0; index < std::ssize(timeline.runs); ++index) {
    const model::TimelineRun& entry = timeline.runs[index];
    if ((*index_->runs()[entry.row].series & series).empty()) continue;
    ASSIGN_OR_RETURN(const v1::Run* run, ReadRun(entry.row));
    for (const v1::Measurement& measurement : run->measurements()) {
      const auto place = places.find(model::SeriesKey(measurement));
      if (place == places.end()) continue;
      found[place->second]
          .observations
          .emplace_back(
              model::Observe(measurement, entry.commit >= first_sampled))
          .run = index;
    }
  }
  std::erase_if(found,
                [](const auto& one) { return one.observations.empty(); });
  return found;
}

}  // namespace benchwatch::cli
