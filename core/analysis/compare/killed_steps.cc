#include "core/analysis/compare/killed_steps.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/model/normalize.h"
#include "core/model/series.h"

namespace benchwatch::analysis {

bool IsKilledStep(const model::SeriesHistory& series) {
  const std::string& name = series.series.benchmark();
  return (series.series.metric() == model::kWallTime || name == "go test" ||
          name == "cargo build" || name == "cargo bench") &&
         std::ranges::all_of(series.observations, [](const auto& seen) {
           return model::IsFailure(seen.status) && !seen.value;
         });
}

model::SeriesHistory WithImpliedPasses(const model::SeriesHistory& step,
                                       const model::Timeline& timeline) {
  using JobShard = std::pair<absl::string_view, int>;
  const auto job_shard_of = [&](int index) {
    const v1::Run& run = *timeline.runs[index].run;
    return JobShard(run.job(), run.shard());
  };
  std::set<JobShard> job_shards;
  std::vector<bool> known(timeline.commits.size());
  for (const model::Observation& seen : step.observations) {
    job_shards.insert(job_shard_of(seen.run));
    known[timeline.runs[seen.run].commit] = true;
  }
  model::SeriesHistory whole = step;
  for (int index = 0; index < std::ssize(timeline.runs); ++index) {
    const int commit = timeline.runs[index].commit;
    if (known[commit] || !job_shards.contains(job_shard_of(index))) continue;
    known[commit] = true;
    whole.observations.push_back({.run = index});
  }
  std::ranges::stable_sort(whole.observations, {}, &model::Observation::run);
  return whole;
}

}  // namespace benchwatch::analysis
