// A run that is about to be stored.
#ifndef STORAGE_RUNS_NEW_RUN_H_
#define STORAGE_RUNS_NEW_RUN_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "benchwatch/v1/run.pb.h"
#include "core/model/history.h"
#include "core/model/series_keys.h"
#include "storage/runs/blocks.h"

namespace benchwatch::storage {

// Its measurements are encoded as storage/runs/blocks.h says, in the order in
// which they came, since their series have no ids yet. That takes a quarter of
// the memory of the messages, and makes every later pass over them quick.
class NewRun {
 public:
  NewRun() = default;
  // Encodes the measurements of a normalised run, and copies the rest.
  explicit NewRun(v1::Run& run);

  // All but the measurements.
  v1::Run& header() { return header_; }
  const v1::Run& header() const { return header_; }

  // The measurement must be normalised.
  void Add(const v1::Measurement& measurement);

  const model::SeriesKeys& keys() const { return keys_; }
  // These two are valid until the next Add.
  EncodedPoint point(int index) const;
  absl::string_view samples(int index) const;

  // As model::ContentDigest.
  std::string ContentDigest() const;
  // The header with the measurements as they were added.
  v1::Run Decode() const;

 private:
  // Where the parts of a measurement begin, which is where the last one's end.
  struct Offsets {
    size_t trials = 0;
    size_t details = 0;
    size_t samples = 0;
  };

  // Without its identity. `scratch` saves allocations.
  void Restore(int index, BlockWriter& scratch,
               v1::Measurement& measurement) const;

  v1::Run header_;
  model::SeriesKeys keys_;
  // One long block, in which a measurement's index is its slot.
  BlockWriter points_;
  std::string samples_;
  std::vector<Offsets> offsets_ = {{}};
};

std::vector<NewRun> EncodeRuns(model::Runs& runs);

}  // namespace benchwatch::storage

#endif  // STORAGE_RUNS_NEW_RUN_H_
