// Units are converted once, on the way in.
#ifndef CORE_MODEL_UNITS_H_
#define CORE_MODEL_UNITS_H_

#include <string>

#include "absl/strings/string_view.h"
#include "benchwatch/v1/run.pb.h"

namespace benchwatch::model {

struct Unit {
  // "s", "B", "B/s", "1/s", "count", or an unknown unit as it was written.
  std::string name;
  // Dividing by 1e9 gives the nearest double; multiplying by 1e-9 may not.
  double multiplier = 1;
  double divisor = 1;
  v1::Direction direction = v1::DIRECTION_UNSPECIFIED;

  double ToBase(double value) const { return value * multiplier / divisor; }
};

// Understands times ("ms", "ns/op"), sizes ("MiB", "B/op") and rates ("MB/s",
// "ops/ms"). Parsing a result's name changes nothing more.
Unit ParseUnit(absl::string_view written);

// True if a unit or a metric names events that cost time, of which fewer are
// better: "cycles/iter", "instructions", "cache-misses:u".
bool CountsCost(absl::string_view name);

}  // namespace benchwatch::model

#endif  // CORE_MODEL_UNITS_H_
