// The bodies of the tables `observations` and `samples`. A row holds what one
// run measured of a block of series, as records in order of series id. Numbers
// are little-endian. The layouts are stored, so they are frozen.
//
//   observation: u8 slot, u8 status, u8 direction, u8 flags;
//                with flag 2, f64 value;
//                with flag 4, i32 failure_code, i32 failed_trials, list trials.
//                Flag 1 is `auxiliary`.
//   samples:     u8 slot, u32 trial, list samples. Base trials count on from
//   the
//                others, and a trial without samples has no record.
//   list:        u32 count, f64 each.
#ifndef STORAGE_BLOCKS_H_
#define STORAGE_BLOCKS_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "benchwatch/v1/run.pb.h"
#include "core/model/history.h"

namespace benchwatch::storage {

inline constexpr int kBlockSeries = 128;
// The size of a record without failures and trials.
inline constexpr int kPlainObservationBytes = 12;

inline int64_t BlockOf(int64_t series_id) { return series_id / kBlockSeries; }
inline int SlotOf(int64_t series_id) {
  return static_cast<int>(series_id % kBlockSeries);
}

struct ObservationRecord {
  int slot = 0;
  // Its `run` and `samples` are not stored.
  model::Observation observation;
};

void AppendObservation(const ObservationRecord& record, std::string* body);

// Takes the first record off `body`. False if that is damaged.
bool TakeObservation(absl::string_view* body, ObservationRecord* record);

void AppendSamples(int slot, const v1::Measurement& measurement,
                   std::string* body);

// Takes the records up to those of `slot` off `body`, and gives that slot's
// samples to the measurement's trials. False if they are damaged.
bool TakeSamples(int slot, absl::string_view* body,
                 v1::Measurement* measurement);

// For a body that one of the above has refused.
absl::Status DamagedBlock(int64_t run_id);

}  // namespace benchwatch::storage

#endif  // STORAGE_BLOCKS_H_
