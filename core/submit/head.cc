#include "core/submit/head.h"

#include <algorithm>

namespace benchwatch::submit {
namespace {

bool IsSameHead(const v1::Run& a, const v1::Run& b) {
  return a.commit() == b.commit() && a.dirty() == b.dirty() &&
         a.pull_request().number() == b.pull_request().number();
}

bool IsSameLane(const v1::Run& a, const v1::Run& b) {
  return a.environment() == b.environment() && a.job() == b.job() &&
         a.shard() == b.shard();
}

// The run that started last, which names the head.
int NewestRun(const model::Runs& runs) {
  int newest = 0;
  for (int i = 1; i < runs.size(); ++i) {
    if (runs[i].start_time().seconds() >= runs[newest].start_time().seconds()) {
      newest = i;
    }
  }
  return newest;
}

}  // namespace

v1::CompareRequest ChooseHead(const model::Runs& runs,
                              absl::FunctionRef<int64_t(int index)> id_of) {
  const int newest = NewestRun(runs);
  const v1::Run& head = runs[newest];
  const bool other_lanes = std::ranges::any_of(runs, [&](const v1::Run& run) {
    return IsSameHead(head, run) && !IsSameLane(head, run);
  });
  v1::CompareRequest request;
  if (!other_lanes) {
    request.set_run_id(id_of(newest));
  } else if (head.has_pull_request()) {
    request.set_pull_request(head.pull_request().number());
  } else {
    request.set_head_revision(head.commit());
  }
  return request;
}

}  // namespace benchwatch::submit
