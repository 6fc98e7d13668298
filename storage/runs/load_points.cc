// The readers of storage/runs/points.h.
#include <algorithm>
#include <array>
#include <future>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "core/stats/numerics/parallel.h"
#include "storage/runs/block_rows.h"
#include "storage/runs/index_cache.h"
#include "storage/runs/points.h"

namespace benchwatch::storage {
namespace {

// Runs of an index, in a given order.
class RunsToRead {
 public:
  RunsToRead(Transaction& transaction, int64_t project_id,
             const query::Index& index, absl::Span<const int> rows)
      : transaction_(transaction), project_id_(project_id) {
    for (const int row : rows) {
      ids_.push_back(index.runs()[row].run->id());
      sizes_.push_back(index.runs()[row].series->size());
    }
  }

  // Waits for the memory that it takes to hold and to judge the runs, those
  // from `first_whole` on with their samples.
  absl::Status ExpectMemory(int first_whole, int64_t bytes_a_point) const {
    // Estimates, with what a comparison adds to each.
    constexpr int64_t kBytesASeries = 2000;
    constexpr int64_t kCopiesOfSamples = 2;
    if (ids_.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(
        const Rows samples,
        transaction_.Query(
            "SELECT sum(octet_length(body)) FROM samples"
            " WHERE project_id = $1 AND run_id = ANY($2::bigint[])",
            {project_id_,
             std::vector(ids_.begin() + first_whole, ids_.end())}));
    return transaction_.ExpectMemory(
        std::reduce(sizes_.begin(), sizes_.end()) * bytes_a_point +
        std::ranges::max(sizes_) * kBytesASeries +
        samples.at(0, 0).Integer() * kCopiesOfSamples);
  }

  // Visits the points of the runs from `begin` to `end`, a few runs at a time,
  // as a query's whole result is held in memory. Another thread visits one
  // result while PostgreSQL makes the next.
  absl::Status Read(int begin, int end, BlockFilter filter,
                    absl::FunctionRef<void(const StoredPoint&)> visit) const {
    const int64_t points_at_once =
        filter.whole ? kPointsAtOnce / 10 : kPointsAtOnce;
    const int64_t most_a_run =
        filter.series_ids.empty() ? INT64_MAX : std::ssize(filter.series_ids);
    std::future<absl::Status> visited;
    while (begin < end) {
      int count = 0;
      for (int64_t points = 0; points < points_at_once &&
                               count < std::min(kRunsAtOnce, end - begin);
           ++count) {
        points += std::min(sizes_[begin + count], most_a_run);
      }
      filter.run_ids = absl::MakeSpan(ids_).subspan(begin, count);
      ASSIGN_OR_RETURN(Rows blocks,
                       SelectBlocks(transaction_, project_id_, filter));
      if (visited.valid()) RETURN_IF_ERROR(visited.get());
      visited = std::async(
          begin + count < end ? std::launch::async : std::launch::deferred,
          [blocks = std::move(blocks), filter, begin, visit] {
            return ForEachPoint(blocks, filter, [&](StoredPoint point) {
              point.run += begin;
              visit(point);
            });
          });
      begin += count;
    }
    return visited.valid() ? visited.get() : absl::OkStatus();
  }

  // The blocks of the runs from `begin` to `end`.
  absl::StatusOr<std::vector<std::shared_ptr<const RunBlocks>>>
  ReadThroughCache(int begin, int end, int64_t version,
                   const HeldRuns& held) const {
    BlockCache& cache = transaction_.indexes().blocks();
    std::vector<std::shared_ptr<const RunBlocks>> blocks;
    // All are looked up first, or adding some could drop others.
    for (int i = begin; i < end; ++i) {
      const auto found = held.find(ids_[i]);
      blocks.push_back(found != held.end() ? found->second
                                           : cache.Find({ids_[i], version}));
    }
    for (int next = begin; next < end;) {
      const int first = next;
      std::vector<int64_t> missing;
      for (int64_t points = 0; next < end && points < kPointsAtOnce; ++next) {
        if (blocks[next - begin] != nullptr) continue;
        missing.push_back(ids_[next]);
        points += sizes_[next];
      }
      if (missing.empty()) break;
      ASSIGN_OR_RETURN(const Rows rows,
                       SelectBlocks(transaction_, project_id_, {missing}));
      auto by_run = BlocksByRun(rows);
      for (int i = first; i < next; ++i) {
        std::shared_ptr<const RunBlocks>& own = blocks[i - begin];
        if (own != nullptr) continue;
        own = std::make_shared<RunBlocks>(std::move(by_run[ids_[i]]));
        cache.Add({ids_[i], version}, own);
      }
    }
    return blocks;
  }

  // Whether the cache has room for the runs before `end`, if their points have
  // as many trials as those of the largest.
  absl::StatusOr<bool> FitCache(int end, int64_t version) const {
    if (end == 0) return false;
    const auto sizes = absl::MakeSpan(sizes_).first(end);
    const int largest =
        static_cast<int>(std::ranges::max_element(sizes) - sizes.begin());
    ASSIGN_OR_RETURN(const auto sample,
                     ReadThroughCache(largest, largest + 1, version, {}));
    return transaction_.indexes().blocks().HasRoomFor(
        std::reduce(sizes.begin(), sizes.end(), 0.0) /
            static_cast<double>(sizes[largest]),
        *sample.front());
  }

 private:
  static constexpr int kRunsAtOnce = 500;
  static constexpr int64_t kPointsAtOnce = 50'000;

  Transaction& transaction_;
  const int64_t project_id_;
  std::vector<int64_t> ids_;
  std::vector<int64_t> sizes_;
};

// Collects observations by series. They must come in the timeline's order.
class HistoryCollector {
 public:
  // Empty `series_ids` stand for all.
  HistoryCollector(const model::Timeline& timeline,
                   absl::Span<const int64_t> series_ids)
      : timeline_(timeline), wants_all_(series_ids.empty()) {
    for (const int64_t id : series_ids) SlotFor(id).wanted = true;
  }

  void Add(const StoredPoint& point) {
    Slot& slot = SlotFor(point.series_id);
    if (!Wants(slot)) return;
    if (point.measurement == nullptr) {
      Append(point.observation, point.run, slot);
    } else {
      Append(model::Observe(*point.measurement, true), point.run, slot);
    }
  }

  // Adds the timeline's first runs. Returns the place of the first run that is
  // damaged, if there is one.
  std::optional<int> AddAll(
      absl::Span<const std::shared_ptr<const RunBlocks>> runs) {
    // Each block number's blocks, with the places of their runs.
    using Column = std::vector<std::pair<int, const Block*>>;
    absl::flat_hash_map<Slots*, Column> by_slots;
    for (int run = 0; run < std::ssize(runs); ++run) {
      for (const auto& [number, block] : *runs[run]) {
        if (wants_all_ || blocks_.contains(number))
          by_slots[&blocks_[number]].emplace_back(run, &block);
      }
    }
    const std::vector<std::pair<Slots*, Column>> columns(by_slots.begin(),
                                                         by_slots.end());
    const std::vector<int> damaged = stats::JoinInParallel(
        columns.size(),
        stats::ThreadsForSeries(columns.size() * kBlockSeries / 2),
        [&](size_t i) -> std::vector<int> {
          for (const auto& [run, block] : columns[i].second) {
            BlockReader reader(*block);
            while (reader.Next()) {
              Slot& slot = (*columns[i].first)[reader.slot()];
              if (Wants(slot)) Append(reader.observation(), run, slot);
            }
            if (reader.damaged()) return {run};
          }
          return {};
        });
    if (damaged.empty()) return std::nullopt;
    return std::ranges::min(damaged);
  }

  std::vector<query::SeriesObservations> Finish() {
    std::vector<query::SeriesObservations> found;
    for (auto& [number, slots] : blocks_) {
      for (int slot = 0; slot < kBlockSeries; ++slot) {
        if (slots[slot].observations.empty()) continue;
        found.push_back({number * kBlockSeries + slot,
                         std::move(slots[slot].observations)});
      }
    }
    return found;
  }

 private:
  struct Slot {
    std::vector<model::Observation> observations;
    bool wanted = false;
  };
  using Slots = std::array<Slot, kBlockSeries>;

  bool Wants(const Slot& slot) const { return wants_all_ || slot.wanted; }

  void Append(const model::Observation& seen, int run, Slot& slot) const {
    // A series that ran twice will most likely run once at each commit.
    if (slot.observations.size() == 1) {
      slot.observations.reserve(1 + timeline_.commits.size() -
                                timeline_.runs[run].commit);
    }
    model::Observation& added = slot.observations.emplace_back(seen);
    added.run = run;
    // A block's series fill their lists in turn, which are more places than the
    // processor fetches ahead by itself.
    if (slot.observations.size() + 2 < slot.observations.capacity())
      __builtin_prefetch(&added + 2, 1);
  }

  Slot& SlotFor(int64_t id) {
    if (last_ == nullptr || last_number_ != BlockOf(id)) {
      last_number_ = BlockOf(id);
      last_ = &blocks_[last_number_];
    }
    return (*last_)[SlotOf(id)];
  }

  const model::Timeline& timeline_;
  const bool wants_all_;
  absl::node_hash_map<int64_t, Slots> blocks_;
  // Points come block by block, which saves looking each one up.
  int64_t last_number_ = 0;
  Slots* last_ = nullptr;
};

}  // namespace

absl::StatusOr<std::vector<EncodedMeasurements>> LoadMeasurements(
    Transaction& transaction, int64_t project_id, const query::Index& index,
    absl::Span<const int> rows) {
  constexpr int64_t kBytesAMeasurement = 500;
  const RunsToRead runs(transaction, project_id, index, rows);
  RETURN_IF_ERROR(runs.ExpectMemory(0, kBytesAMeasurement));
  query::IdSet ids;
  for (const int row : rows) ids |= *index.runs()[row].series;
  MeasurementEncoder encoder(index.catalog(), ids, rows.size());
  absl::Status status;
  const auto add = [&](const StoredPoint& point) {
    if (encoder.Add(point.run, point.series_id, *point.measurement)) return;
    status = DamagedBlock(index.runs()[rows[point.run]].run->id());
  };
  RETURN_IF_ERROR(
      runs.Read(0, static_cast<int>(rows.size()), {.whole = true}, add));
  RETURN_IF_ERROR(status);
  return std::move(encoder).Finish();
}

absl::StatusOr<std::vector<query::SeriesObservations>> LoadObservations(
    Transaction& transaction, const Project& project, const query::Index& index,
    const model::Timeline& timeline, const query::IdSet& series,
    int sampled_commits, HeldRuns& held) {
  const query::IdSet reported = query::SeriesOf(index.runs(), timeline.runs);
  const query::IdSet wanted = series & reported;
  if (wanted.empty()) return std::vector<query::SeriesObservations>();
  const std::vector<int64_t> ids =
      wanted == reported ? std::vector<int64_t>() : wanted.ids();

  std::vector<int> rows;
  int unsampled = 0;
  for (const model::TimelineRun& entry : timeline.runs) {
    rows.push_back(entry.row);
    unsampled += entry.commit + sampled_commits < std::ssize(timeline.commits);
  }
  const RunsToRead runs(transaction, project.id, index, rows);
  // Only comparisons read without a bound, and they ask for samples.
  if (sampled_commits > 0) {
    RETURN_IF_ERROR(
        runs.ExpectMemory(unsampled, sizeof(model::Observation) + 56));
  }
  HistoryCollector collector(timeline, ids);
  const auto add = [&](const StoredPoint& point) { collector.Add(point); };
  // An analysis asks for a window's series part by part, so it pays to read
  // whole runs for the first part. For a few series alone it does not.
  constexpr int kMostParts = 16;
  bool whole_runs = ids.empty();
  if (!whole_runs && wanted.size() * kMostParts >= reported.size()) {
    ASSIGN_OR_RETURN(whole_runs,
                     runs.FitCache(unsampled, DataVersion(project)));
  }
  if (whole_runs) {
    ASSIGN_OR_RETURN(
        const auto blocks,
        runs.ReadThroughCache(0, unsampled, DataVersion(project), held));
    held.clear();
    for (int run = 0; run < unsampled && !ids.empty(); ++run)
      held[timeline.runs[run].run->id()] = blocks[run];
    if (const std::optional<int> damaged = collector.AddAll(blocks)) {
      return DamagedBlock(timeline.runs[*damaged].run->id());
    }
  } else {
    RETURN_IF_ERROR(runs.Read(0, unsampled, {.series_ids = ids}, add));
  }
  RETURN_IF_ERROR(runs.Read(unsampled, static_cast<int>(rows.size()),
                            {.series_ids = ids, .whole = true}, add));
  return collector.Finish();
}

}  // namespace benchwatch::storage
