// How a run's measurements are stored: in blocks of 128 series, each a row of
// `measurements` and, if it has raw samples, one of `samples`. A series' place
// in its block is its slot. The layouts are frozen, and numbers little-endian.
//
// point_values, statuses: SQL arrays whose subscript is the slot, with NULL for
//   a series that the run lacks. The value is that of model::Observe.
// flags: a byte for each element of those arrays. See blocks.cc.
// trials: for each point with failures or with several trials, i32
//   failure_code, i32 failed_trials and the list of the OK trials' values.
// details: for each point with more to it, such as seeds or a failure's output,
//   u32 size and a Measurement that holds only what the above do not.
// samples: for each trial with samples, u8 slot, u32 trial and their list. Base
//   trials count on from the others.
// A list is u32 count, and f64 each.
#ifndef STORAGE_RUNS_BLOCKS_H_
#define STORAGE_RUNS_BLOCKS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "benchwatch/v1/run.pb.h"
#include "core/model/history.h"

namespace benchwatch::storage {

inline constexpr int kBlockSeries = 128;

inline int64_t BlockOf(int64_t series_id) { return series_id / kBlockSeries; }
inline int SlotOf(int64_t series_id) {
  return static_cast<int>(series_id % kBlockSeries);
}

// The columns of a row of `measurements`.
struct Block {
  // The slot of flags[0].
  int first_slot = 0;
  std::string flags;
  std::string trials;
  std::string details;
  // The slot of values[0]. A reader may fetch only a slice of the two arrays.
  int first_fetched_slot = 0;
  std::vector<std::optional<double>> values;
  // A reader may leave it empty if all are OK.
  std::vector<std::optional<int>> statuses;
};

// One measurement's part of a block.
struct EncodedPoint {
  char flags = 0;
  std::optional<double> value;
  int status = 0;
  absl::string_view trials;
  absl::string_view details;
};

class BlockWriter {
 public:
  // Slots must ascend. Stores all but the series' identity and the samples.
  void Add(int slot, const v1::Measurement& measurement);
  // The same for a point that another writer has encoded.
  void Add(int slot, const EncodedPoint& point);
  const Block& block() const { return block_; }
  // Returns the block, and begins the next.
  Block Finish();
  // Begins the next in the same memory.
  void Clear();

 private:
  // Returns the flags that say how to put the measurement together again.
  int AddDetails(const v1::Measurement& measurement,
                 const model::Observation& seen);

  Block block_;
  // Reused, to save its allocations.
  v1::Measurement rest_;
};

// Steps through the fetched points of a block, which must outlive it.
class BlockReader {
 public:
  explicit BlockReader(const Block& block)
      : block_(block),
        trials_(block.trials),
        details_(block.details),
        slot_(block.first_slot - 1) {}

  // False at the end, and if the block is damaged.
  bool Next();
  bool damaged() const { return damaged_; }

  int slot() const { return slot_; }
  // Without its `run` and `samples`.
  const model::Observation& observation() const { return seen_; }
  // Without its identity and samples. The block must have its details. False if
  // they are damaged.
  bool Restore(v1::Measurement* measurement) const;

 private:
  bool TakeRecords();

  const Block& block_;
  absl::string_view trials_;
  absl::string_view details_;
  int slot_;
  bool damaged_ = false;
  int flags_ = 0;
  model::Observation seen_;
  std::optional<absl::string_view> own_details_;
};

void AppendSamples(int slot, const v1::Measurement& measurement,
                   std::string* body);

// Appends the records that AppendSamples wrote for one measurement, under
// another slot.
void AppendSamples(int slot, absl::string_view records, std::string* body);

// Takes the records up to those of `slot` off `body`, and gives that slot's
// samples to the measurement's trials. False if they are damaged.
bool TakeSamples(int slot, absl::string_view* body,
                 v1::Measurement* measurement);

bool IsAuxiliary(const EncodedPoint& point);

// For a block that one of the above has refused.
absl::Status DamagedBlock(int64_t run_id);

}  // namespace benchwatch::storage

#endif  // STORAGE_RUNS_BLOCKS_H_
