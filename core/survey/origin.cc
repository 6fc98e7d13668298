#include "core/survey/origin.h"

#include <algorithm>
#include <string>

#include "core/model/times.h"

namespace benchwatch::survey {
namespace {

// When their commit was made, else first measured, else the infinite future.
absl::Time TimeOfCommit(const std::set<const v1::Run*>& runs) {
  absl::Time made = absl::InfiniteFuture();
  absl::Time measured = absl::InfiniteFuture();
  for (const v1::Run* run : runs) {
    for (const v1::Commit& commit : run->ancestry()) {
      if (commit.revision() == run->commit() && commit.has_time()) {
        made = std::min(made, model::FromProto(commit.time()));
      }
    }
    if (run->has_start_time() && !run->imported()) {
      measured = std::min(measured, model::FromProto(run->start_time()));
    }
  }
  return made == absl::InfiniteFuture() ? measured : made;
}

}  // namespace

v1::Origin OriginOf(const std::set<const v1::Run*>& runs) {
  std::set<std::string> commits;
  std::set<std::string> environments;
  for (const v1::Run* run : runs) {
    commits.insert(run->commit());
    environments.insert(run->environment());
  }
  v1::Origin origin;
  origin.set_run_count(static_cast<int>(runs.size()));
  if (environments.size() == 1) origin.set_environment(*environments.begin());
  if (commits.size() != 1 || commits.begin()->empty()) return origin;
  origin.set_commit(*commits.begin());
  if (const absl::Time time = TimeOfCommit(runs);
      time != absl::InfiniteFuture()) {
    *origin.mutable_time() = model::ToProto(time);
  }
  return origin;
}

v1::Origin OriginOf(const model::Runs& runs) {
  return OriginOf(
      std::set<const v1::Run*>(runs.pointer_begin(), runs.pointer_end()));
}

}  // namespace benchwatch::survey
