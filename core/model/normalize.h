// The one form in which runs are stored and analysed.
#ifndef CORE_MODEL_NORMALIZE_H_
#define CORE_MODEL_NORMALIZE_H_

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "benchwatch/v1/run.pb.h"
#include "core/model/units.h"

namespace benchwatch::model {

// Converts units, merges the measurements of one series as its trials, drops
// numbers that are not finite, and fills in directions, statuses and values.
// Returns a warning for whatever was dropped. A second call changes nothing.
std::vector<std::string> NormalizeRun(v1::Run* run);

// The part of NormalizeRun that looks at one measurement at a time. It is all
// that a run needs if no series comes twice and no measurement IsEmpty.
class MeasurementNormalizer {
 public:
  // Adds a warning if it drops a number.
  void Normalize(v1::Measurement& measurement,
                 std::vector<std::string>& warnings);

 private:
  // By their spelling.
  absl::flat_hash_map<std::string, Unit> units_;
};

// Whether a normalised measurement has neither a value nor a reason for that.
inline bool IsEmpty(const v1::Measurement& measurement) {
  return !measurement.has_value() && measurement.status() == v1::STATUS_OK;
}

inline bool IsFailure(v1::Status status) {
  return status == v1::STATUS_FAILED || status == v1::STATUS_TIMED_OUT;
}

}  // namespace benchwatch::model

#endif  // CORE_MODEL_NORMALIZE_H_
