// The one form in which runs are stored and analysed.
#ifndef CORE_MODEL_NORMALIZE_H_
#define CORE_MODEL_NORMALIZE_H_

#include <string>
#include <vector>

#include "benchwatch/v1/run.pb.h"

namespace benchwatch::model {

// Converts units, merges the measurements of one series as its trials, drops
// numbers that are not finite, and fills in directions, statuses and values.
// Returns a warning for whatever was dropped. A second call changes nothing.
std::vector<std::string> NormalizeRun(v1::Run* run);

inline bool IsFailure(v1::Status status) {
  return status == v1::STATUS_FAILED || status == v1::STATUS_TIMED_OUT;
}

}  // namespace benchwatch::model

#endif  // CORE_MODEL_NORMALIZE_H_
