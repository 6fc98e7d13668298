#include "core/query/file_store.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "core/model/series.h"

namespace benchwatch::query {

FileStore::FileStore(const model::Runs& runs, v1::Policy policy,
                     int first_outside) {
  model::PackedRuns::Packer packer(packed_);
  for (const v1::Run& run : runs) packer.AddWhole(run);
  MakeIndex(std::move(policy), first_outside);
}

FileStore::FileStore(model::PackedRuns runs, v1::Policy policy)
    : packed_(std::move(runs)) {
  MakeIndex(std::move(policy), std::numeric_limits<int>::max());
}

Catalog FileStore::NumberSeries() {
  Catalog catalog;
  absl::flat_hash_map<std::pair<absl::string_view, std::string>, int64_t> ids;
  for (const auto& column : packed_.columns()) {
    const auto [entry, added] =
        ids.try_emplace({column->environment, model::SeriesKey(column->series)},
                        catalog.size());
    id_of_column_.push_back(entry->second);
    if (!added) continue;
    catalog.push_back(&series_.emplace_back(StoredSeries{
        column->environment, entry->first.second, column->series.auxiliary()}));
  }
  return catalog;
}

const IdSet* FileStore::ShareSeriesSet(const model::PackedRuns::Row& row) {
  using Cell = model::PackedRuns::Cell;
  const auto id_of = [this](const Cell& cell) {
    return id_of_column_[cell.column->index];
  };
  if (rows_.empty() ||
      !std::ranges::equal(row.cells, rows_.back()->cells, {}, id_of, id_of)) {
    std::vector<int64_t> ids(row.cells.size());
    std::ranges::transform(row.cells, ids.begin(), id_of);
    series_sets_.push_back(IdSet::Of(std::move(ids)));
  }
  return &series_sets_.back();
}

void FileStore::MakeIndex(v1::Policy policy, int first_outside) {
  Catalog catalog = NumberSeries();
  const auto& rows = packed_.rows();
  std::vector<RunEntry> entries;
  entries.reserve(rows.size());
  model::CommitGraph graph;
  graph.Reserve(rows.size());
  absl::flat_hash_set<std::pair<absl::string_view, bool>> request_ids;
  v1::Commit inferred;
  inferred.set_parents_inferred(true);
  std::string& inferred_parent = *inferred.add_parents();
  for (int i = 0; i < std::ssize(rows); ++i) {
    const v1::Run& run = *rows[i].header;
    const bool inside = i < first_outside;
    if (!run.request_id().empty() &&
        !request_ids.emplace(run.request_id(), inside).second) {
      continue;
    }
    RunEntry& entry = entries.emplace_back(RunEntry{
        .run = &run,
        .commit = rows[i].commit,
        .series = ShareSeriesSet(rows[i]),
        .commit_time = CommitTimeOf(run, rows[i].commit),
        .enters_history =
            inside && model::EntersHistory(run) && !rows[i].commit.empty()});
    rows_.push_back(&rows[i]);
    if (!entry.enters_history) continue;
    for (const v1::Commit& claim : run.ancestry()) {
      graph.AddCommit(claim, run.restricted());
    }
    if (rows[i].parent_distance == 0) continue;
    inferred.set_revision(rows[i].commit);
    inferred_parent = rows[i - rows[i].parent_distance].commit;
    graph.AddCommit(inferred);
  }
  index_.emplace(std::move(entries), std::move(catalog), std::move(graph),
                 std::move(policy));
}

absl::StatusOr<v1::Run> FileStore::LoadRun(int row) {
  return *rows_[row]->header;
}

absl::StatusOr<std::vector<v1::Commit>> FileStore::LoadAncestry(int row) {
  const auto& ancestry = rows_[row]->header->ancestry();
  return std::vector(ancestry.begin(), ancestry.end());
}

absl::StatusOr<std::vector<SeriesObservations>> FileStore::LoadObservations(
    const model::Timeline& timeline, const IdSet& series, int sampled_commits) {
  constexpr int kUnwanted = -1;
  std::vector<int> place_of_id(series_.size(), kUnwanted);
  std::vector<SeriesObservations> found;
  for (const int64_t id : series.ids()) {
    place_of_id[id] = static_cast<int>(found.size());
    found.push_back({id});
  }
  const int first_sampled =
      static_cast<int>(timeline.commits.size()) - sampled_commits;
  for (int run = 0; run < std::ssize(timeline.runs); ++run) {
    for (const auto& cell : rows_[timeline.runs[run].row]->cells) {
      const int place = place_of_id[id_of_column_[cell.column->index]];
      if (place == kUnwanted) continue;
      model::Observation& seen =
          found[place].observations.emplace_back(cell.Unpack());
      seen.run = run;
      if (timeline.runs[run].commit < first_sampled) seen.samples = {};
    }
  }
  std::erase_if(found,
                [](const auto& one) { return one.observations.empty(); });
  return found;
}

}  // namespace benchwatch::query
