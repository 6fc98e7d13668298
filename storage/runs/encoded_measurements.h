// Measurements in protobuf's wire format. Passing them on like that takes a
// tenth of the memory and the time that a message for each would.
#ifndef STORAGE_RUNS_ENCODED_MEASUREMENTS_H_
#define STORAGE_RUNS_ENCODED_MEASUREMENTS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "benchwatch/v1/run.pb.h"
#include "core/query/run_entry.h"
#include "storage/runs/ranked_series.h"

namespace benchwatch::storage {

// One run's, in the order of RankedSeries. Each piece is a serialised v1::Run
// that holds only measurements, about 1 MiB of them.
using EncodedMeasurements = std::vector<std::string>;

// Takes the measurements of several runs in any order.
class MeasurementEncoder {
 public:
  MeasurementEncoder(const query::Catalog& catalog, const query::IdSet& series,
                     size_t run_count);

  // `numbers` lacks its series' identity. False if the series is unknown.
  bool Add(int run, int64_t series_id, const v1::Measurement& numbers);

  // By run.
  std::vector<EncodedMeasurements> Finish() &&;

 private:
  struct Entry {
    int rank;
    // Its bytes in `numbers`.
    size_t begin;
    size_t size;
  };
  struct PendingRun {
    std::string numbers;
    std::vector<Entry> entries;
  };

  EncodedMeasurements Encode(PendingRun run) const;

  const RankedSeries order_;
  // By rank: serialised measurements that hold only an identity.
  std::vector<std::string> names_;
  std::vector<PendingRun> runs_;
};

}  // namespace benchwatch::storage

#endif  // STORAGE_RUNS_ENCODED_MEASUREMENTS_H_
