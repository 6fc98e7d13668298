// Says which functions a slowdown is in.
//
// The timed trials say how much slower the head is, and the profiles only say
// where. A function is named if it grew against the others (growth.h), so a
// machine that was slower during one profile blames nobody. Only exact counts
// of a known amount of work are compared as they are.
#ifndef CORE_PROFILE_ATTRIBUTION_H_
#define CORE_PROFILE_ATTRIBUTION_H_

#include <optional>

#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/run.pb.h"
#include "core/profile/difference.h"

namespace benchwatch::profile {

struct AttributionOptions {
  // Whether the runs measured no other benchmark, so that a profile of a whole
  // run is this benchmark's.
  bool only_benchmark = false;
  // Whether to add the flame graph.
  bool with_frames = false;
};

// `base` and `head` are all the profiles of each side's runs. Those that suit
// the row are chosen, and repeats are added up. Of the row, only the series'
// fields and the two values are read. Empty if the head is not worse, or if a
// side has no such profile.
std::optional<v1::Attribution> Attribute(const v1::Row& row, Profiles base,
                                         Profiles head,
                                         const AttributionOptions& options);

// Whether the row is a slowdown that deserves an attribution: a regression, a
// suspect, or one that was accepted.
bool WantsAttribution(const v1::Row& row);

// Whether all of them are metrics of one benchmark.
bool IsOneBenchmark(const google::protobuf::RepeatedPtrField<v1::Row>& rows);

// Gives the slowdowns in a paired run's comparison their attributions, from the
// run's own profiles. The engine in core/query does so by itself; this is for
// callers of analysis::ComparePaired.
void AttributePaired(const v1::Run& run, v1::Comparison& comparison);

}  // namespace benchwatch::profile

#endif  // CORE_PROFILE_ATTRIBUTION_H_
