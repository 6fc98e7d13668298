#include "storage/runs/block_rows.h"

#include <algorithm>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"

namespace benchwatch::storage {
namespace {

// Rows on their way into `measurements`. COPY would take their numbers and
// bytes as text, which PostgreSQL is slow to read. So each column goes as one
// binary parameter, and the statement cuts it into rows.
class NewBlockRows {
 public:
  void Add(int64_t run_id, int64_t number, const Block& block) {
    rows_.Add({run_id, number, block.first_slot, values_.size() + 1,
               values_.size() + block.values.size(), bytes_.size() + 1,
               block.flags.size(), block.trials.size(), block.details.size()});
    values_.insert(values_.end(), block.values.begin(), block.values.end());
    statuses_.insert(statuses_.end(), block.statuses.begin(),
                     block.statuses.end());
    absl::StrAppend(&bytes_, block.flags, block.trials, block.details);
  }

  // In an array with NULLs, PostgreSQL finds each slice from the start.
  bool full() const {
    return values_.size() >= 4096 || bytes_.size() >= 1 << 20;
  }

  absl::Status Insert(Transaction& transaction, int64_t project_id) && {
    if (rows_.empty()) return absl::OkStatus();
    const bool all_ok =
        std::ranges::count(statuses_, v1::STATUS_OK) == std::ssize(statuses_);
    // array_fill gives each array its lowest subscript, the first slot.
    return transaction.Execute(
        R"(
        INSERT INTO measurements (
          project_id, run_id, block, point_values, statuses, flags, trials, details)
        SELECT $1, run_id, block,
          array_fill(($2::float8[])[low], '{1}', ARRAY[slot]) || ($2::float8[])[low + 1:high],
          CASE WHEN $3::int2[] IS NULL THEN array_fill(1::int2, ARRAY[high - low + 1], ARRAY[slot])
            ELSE array_fill(($3::int2[])[low], '{1}', ARRAY[slot]) || ($3::int2[])[low + 1:high] END,
          substr($4::bytea, start, flags), substr($4::bytea, start + flags, trials),
          substr($4::bytea, start + flags + trials, details)
        FROM unnest($5::bigint[], $6::bigint[], $7::int[], $8::int[], $9::int[], $10::int[],
            $11::int[], $12::int[], $13::int[])
          AS new (run_id, block, slot, low, high, start, flags, trials, details))",
        rows_.After({project_id, Value::Reals(values_),
                     all_ok ? Value() : Value::SmallInts(statuses_),
                     Value::Binary(std::move(bytes_))}));
  }

 private:
  Batch rows_;
  std::vector<std::optional<double>> values_;
  std::vector<std::optional<int>> statuses_;
  std::string bytes_;
};

void ReadBlockRow(const Rows& rows, int row, Block& block) {
  block.first_slot = static_cast<int>(rows.at(row, 2).Integer());
  block.flags = rows.at(row, 3).Bytes();
  block.trials = rows.at(row, 4).Bytes();
  block.first_fetched_slot =
      std::max(block.first_slot, static_cast<int>(rows.at(row, 5).Integer()));
  block.values = rows.at(row, 6).SentReals();
  block.statuses = rows.at(row, 7).Numbers<int>();
  block.details = rows.at(row, 8).Bytes();
}

}  // namespace

absl::Status InsertBlocks(Transaction& transaction, int64_t project_id,
                          absl::FunctionRef<void(BlockSink)> produce) {
  absl::Status status;
  NewBlockRows rows;
  produce([&](int64_t run_id, int64_t number, const Block& block) {
    if (!status.ok()) return;
    rows.Add(run_id, number, block);
    if (rows.full()) {
      status = std::exchange(rows, {}).Insert(transaction, project_id);
    }
  });
  return status.ok() ? std::move(rows).Insert(transaction, project_id) : status;
}

absl::StatusOr<Rows> SelectBlocks(Transaction& transaction, int64_t project_id,
                                  const BlockFilter& filter) {
  std::vector<int64_t> blocks;
  std::vector<int64_t> lowest_slots;
  std::vector<int64_t> highest_slots;
  for (const int64_t id : filter.series_ids) {
    if (blocks.empty() || blocks.back() != BlockOf(id)) {
      blocks.push_back(BlockOf(id));
      lowest_slots.push_back(SlotOf(id));
      highest_slots.emplace_back();
    }
    highest_slots.back() = SlotOf(id);
  }
  // OFFSET 0 makes the planner look up each run by itself. For a project that
  // is too new to have statistics, it would read all of its rows. Sending the
  // arrays is most of the cost, so only what is needed of them is fetched.
  return transaction.Query(
      R"(
      SELECT block, run_id, array_lower(statuses, 1), flags, trials, low,
        array_send(point_values[low:high]),
        CASE WHEN 1 = ALL(statuses) THEN NULL ELSE statuses[low:high] END,
        CASE WHEN $6 THEN details END,
        CASE WHEN $6 AND NOT $7 THEN (
          SELECT body FROM samples s
          WHERE (s.project_id, s.run_id, s.block) = ($1, m.run_id, m.block)) END
      FROM unnest($2::bigint[]) AS wanted (id), LATERAL (
        SELECT * FROM measurements WHERE project_id = $1 AND run_id = wanted.id
          AND (cardinality($3::bigint[]) = 0 OR block = ANY($3)) OFFSET 0) m, LATERAL (
        SELECT coalesce(($4::int[])[width_bucket(block, $3::bigint[])], 0) AS low,
          coalesce(($5::int[])[width_bucket(block, $3::bigint[])], 127) AS high) slots)",
      {project_id, std::vector(filter.run_ids.begin(), filter.run_ids.end()),
       blocks, lowest_slots, highest_slots, filter.whole,
       filter.without_samples});
}

absl::flat_hash_map<int64_t, RunBlocks> BlocksByRun(const Rows& rows) {
  absl::flat_hash_map<int64_t, RunBlocks> runs;
  for (int row = 0; row < rows.size(); ++row) {
    auto& [number, block] = runs[rows.at(row, 1).Integer()].emplace_back();
    number = rows.at(row, 0).Integer();
    ReadBlockRow(rows, row, block);
  }
  return runs;
}

absl::Status ForEachPoint(const Rows& rows, const BlockFilter& filter,
                          absl::FunctionRef<void(const StoredPoint&)> visit) {
  absl::flat_hash_map<int64_t, int> places;
  for (int place = 0; const int64_t id : filter.run_ids) places[id] = place++;
  std::vector<std::tuple<int64_t, int, int>> order(rows.size());
  for (int row = 0; row < rows.size(); ++row) {
    order[row] = {rows.at(row, 0).Integer(),
                  places.at(rows.at(row, 1).Integer()), row};
  }
  std::ranges::sort(order);

  Block block;
  v1::Measurement measurement;
  for (const auto& [number, run, row] : order) {
    ReadBlockRow(rows, row, block);
    const std::string all_samples = rows.at(row, 9).Bytes();
    absl::string_view samples = all_samples;
    BlockReader reader(block);
    while (reader.Next()) {
      if (filter.whole &&
          !(reader.Restore(&measurement) &&
            TakeSamples(reader.slot(), &samples, &measurement))) {
        return DamagedBlock(filter.run_ids[run]);
      }
      visit({run, number * kBlockSeries + reader.slot(), reader.observation(),
             filter.whole ? &measurement : nullptr});
    }
    if (reader.damaged()) return DamagedBlock(filter.run_ids[run]);
  }
  return absl::OkStatus();
}

}  // namespace benchwatch::storage
