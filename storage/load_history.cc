// LoadObservations, of storage/points.h.
#include <algorithm>
#include <array>
#include <string>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "storage/blocks.h"
#include "storage/points.h"
#include "storage/stored_points.h"

namespace benchwatch::storage {
namespace {

// Collects observations by series. Runs must be read in the timeline's order.
class HistoryReader {
 public:
  HistoryReader(Transaction& transaction, int64_t project_id,
                const model::Timeline& timeline,
                const std::optional<std::vector<int64_t>>& series_ids)
      : transaction_(transaction),
        project_id_(project_id),
        timeline_(timeline),
        series_ids_(series_ids) {
    if (!series_ids) return;
    for (const int64_t id : *series_ids) {
      blocks_[BlockOf(id)][SlotOf(id)].wanted = true;
      int& last = last_wanted_[BlockOf(id)];
      last = std::max(last, SlotOf(id));
    }
  }

  // The runs from index `begin` to `end` of the timeline.
  absl::Status ReadWithoutSamples(int begin, int end) {
    absl::flat_hash_map<int64_t, int> indexes;
    std::vector<int64_t> ids;
    for (int index = begin; index < end; ++index) {
      indexes[ids.emplace_back(timeline_.runs[index].run->id())] = index;
    }
    // The subquery keeps the planner from weighing each id.
    ASSIGN_OR_RETURN(
        const Rows rows,
        transaction_.QueryBinary(R"(
        SELECT block, run_id, body FROM observations
        WHERE project_id = $1 AND run_id = ANY((SELECT $2::bigint[])::bigint[])
          AND ($3::bigint[] IS NULL OR block = ANY($3)))",
                                 {project_id_, ids, BlocksOf(series_ids_)}));
    std::vector<std::tuple<int64_t, int, absl::string_view>> bodies;
    bodies.reserve(rows.size());
    for (int row = 0; row < rows.size(); ++row) {
      bodies.emplace_back(rows.at(row, 0).Integer(),
                          indexes.at(rows.at(row, 1).Integer()),
                          rows.at(row, 2).View());
    }
    std::ranges::sort(bodies);
    ObservationRecord record;
    for (auto [number, run, body] : bodies) {
      Block& block = blocks_[number];
      const int last_slot = series_ids_ ? last_wanted_[number] : kBlockSeries;
      for (record.slot = -1; !body.empty() && record.slot < last_slot;) {
        if (!TakeObservation(&body, &record)) {
          return DamagedBlock(timeline_.runs[run].run->id());
        }
        Add(run, record, block);
      }
    }
    return absl::OkStatus();
  }

  absl::Status ReadWithSamples(int run) {
    return ForEachMeasurement(
        transaction_, project_id_, timeline_.runs[run].run->id(), series_ids_,
        [&](int64_t id, const v1::Measurement& measurement) {
          ObservationRecord record{SlotOf(id),
                                   model::Observe(measurement, true)};
          Add(run, record, blocks_[BlockOf(id)]);
        });
  }

  std::vector<query::SeriesObservations> Finish() {
    std::vector<query::SeriesObservations> found;
    for (auto& [number, block] : blocks_) {
      for (int slot = 0; slot < kBlockSeries; ++slot) {
        if (block[slot].observations.empty()) continue;
        found.push_back({number * kBlockSeries + slot,
                         std::move(block[slot].observations)});
      }
    }
    return found;
  }

 private:
  struct Slot {
    std::vector<model::Observation> observations;
    // Counts only where series were chosen.
    bool wanted = false;
  };
  using Block = std::array<Slot, kBlockSeries>;

  void Add(int run, ObservationRecord& record, Block& block) const {
    Slot& slot = block[record.slot];
    if (series_ids_ && !slot.wanted) return;
    // A series that ran twice will most likely run once at each commit.
    if (slot.observations.size() == 1) {
      slot.observations.reserve(1 + timeline_.commits.size() -
                                timeline_.runs[run].commit);
    }
    slot.observations.emplace_back(std::move(record.observation)).run = run;
  }

  Transaction& transaction_;
  const int64_t project_id_;
  const model::Timeline& timeline_;
  const std::optional<std::vector<int64_t>>& series_ids_;
  absl::node_hash_map<int64_t, Block> blocks_;
  // By block: the slot after which none is wanted.
  absl::flat_hash_map<int64_t, int> last_wanted_;
};

}  // namespace

absl::StatusOr<std::vector<query::SeriesObservations>> LoadObservations(
    Transaction& transaction, int64_t project_id,
    const model::Timeline& timeline,
    const std::optional<std::vector<int64_t>>& series_ids,
    int sampled_commits) {
  const int first_sampled =
      static_cast<int>(timeline.commits.size()) - sampled_commits;
  std::vector<int64_t> ids;
  std::vector<int64_t> sampled_ids;
  for (const model::TimelineRun& entry : timeline.runs) {
    ids.push_back(entry.run->id());
    if (entry.commit >= first_sampled) sampled_ids.push_back(entry.run->id());
  }
  // Only comparisons read without a bound, and they ask for samples.
  if (sampled_commits > 0) {
    RETURN_IF_ERROR(ExpectPoints(transaction, project_id, ids, sampled_ids));
  }

  HistoryReader reader(transaction, project_id, timeline, series_ids);
  // libpq holds a whole result in memory.
  const int runs_at_once = series_ids ? 256 : 32;
  const int unsampled = static_cast<int>(ids.size() - sampled_ids.size());
  for (int begin = 0; begin < unsampled; begin += runs_at_once) {
    RETURN_IF_ERROR(reader.ReadWithoutSamples(
        begin, std::min(unsampled, begin + runs_at_once)));
  }
  for (int run = unsampled; run < std::ssize(ids); ++run) {
    RETURN_IF_ERROR(reader.ReadWithSamples(run));
  }
  return reader.Finish();
}

}  // namespace benchwatch::storage
