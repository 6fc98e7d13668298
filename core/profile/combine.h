// Making one profile of several, and attaching profiles to a run. All profiles
// must be valid, and those that are combined must have the same unit.
#ifndef CORE_PROFILE_COMBINE_H_
#define CORE_PROFILE_COMBINE_H_

#include <vector>

#include "absl/types/span.h"
#include "benchwatch/v1/run.pb.h"

namespace benchwatch::profile {

// The processes of one trial as one profile. All but the costs is the first's.
v1::Profile Sum(absl::Span<const v1::Profile> processes);

// What `more` did beyond `fewer`, where they are exact counts of the same
// benchmark with different numbers of iterations. Start-up cancels out. Its
// `operations` are the difference of theirs.
v1::Profile Subtract(const v1::Profile& more, const v1::Profile& fewer);

// Adds profiles to a run that has its measurements. A profile's `benchmark` may
// be a file's name or a user's spelling: it goes to the one benchmark whose
// name has the same letters and digits, and else to the whole run. Then calls
// FitProfiles.
void Attach(std::vector<v1::Profile> profiles, v1::Run& run);

// For each of the run's profiles, the index of a measurement of its benchmark,
// or -1. After those are renamed in place, FollowRenames renames the profiles.
std::vector<int> FindProfiled(const v1::Run& run);
void FollowRenames(const std::vector<int>& profiled, v1::Run& run);

// Shortens the cheapest stacks until the run's profiles are within their limit
// of bytes.
void FitProfiles(v1::Run& run);

}  // namespace benchwatch::profile

#endif  // CORE_PROFILE_COMBINE_H_
