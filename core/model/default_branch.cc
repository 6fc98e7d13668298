#include "core/model/default_branch.h"

#include <algorithm>
#include <functional>
#include <map>
#include <tuple>
#include <utility>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/model/times.h"

namespace benchwatch::model {
namespace {

// The branch that `run` takes for the default one; empty if it has no opinion.
const std::string& VoteOf(const v1::Run& run) {
  const bool implied = run.default_branch().empty() &&
                       (run.branch() == "main" || run.branch() == "master");
  return implied ? run.branch() : run.default_branch();
}

using RunList = std::vector<const v1::Run*>;

// Greater for a newer run.
auto RecencyOf(const v1::Run* run) {
  return std::tuple(run->start_time().seconds(), run->start_time().nanos(),
                    absl::string_view(run->request_id()));
}

// Leaves the newest first, and equals in their order, without sorting them all.
void KeepNewest(size_t count, RunList& runs) {
  RunList newest;
  for (const v1::Run* run : runs) {
    if (newest.size() == count && RecencyOf(run) <= RecencyOf(newest.back()))
      continue;
    newest.insert(std::ranges::upper_bound(newest, RecencyOf(run),
                                           std::greater(), RecencyOf),
                  run);
    newest.resize(std::min(newest.size(), count));
  }
  runs = std::move(newest);
}

// Keeps only the runs that are `preferred`, if there are at least `enough`.
template <typename Preferred>
void Prefer(Preferred preferred, int enough, RunList& runs) {
  if (std::ranges::count_if(runs, preferred) >= enough) {
    std::erase_if(runs, std::not_fn(preferred));
  }
}

// The name that `runs` give most often; of equals, the one that they give last.
template <typename NameOf>
std::string MostFrequent(absl::Span<const v1::Run* const> runs,
                         NameOf name_of) {
  std::map<absl::string_view, int> counts;
  absl::string_view leader;
  for (const v1::Run* run : runs) {
    const std::string& name = name_of(*run);
    if (const int count = ++counts[name]; count >= counts[leader])
      leader = name;
  }
  return std::string(leader);
}

}  // namespace

DefaultBranch::DefaultBranch(std::vector<const v1::Run*> runs,
                             Continues continues) {
  constexpr size_t kVoters = 5;
  // Files may have neither times nor request ids. Their later rows are newer.
  std::ranges::reverse(runs);
  RunList voters = runs;
  std::erase_if(voters,
                [](const v1::Run* run) { return VoteOf(*run).empty(); });
  Prefer([](const v1::Run* run) { return !run->restricted(); }, 1, voters);
  Prefer([](const v1::Run* run) { return !run->default_branch().empty(); },
         kVoters / 2 + 1, voters);
  KeepNewest(kVoters, voters);
  if (!voters.empty()) {
    name_ = MostFrequent(voters, VoteOf);
    const std::string& newest = VoteOf(*voters.front());
    if (newest != name_ && newest == voters.front()->branch() &&
        continues(newest, name_)) {
      name_ = newest;
    }
  } else if (std::ranges::count(runs, "", &v1::Run::branch) == 0) {
    std::ranges::stable_sort(runs, std::greater(), RecencyOf);
    name_ = MostFrequent(runs, std::mem_fn(&v1::Run::branch));
  }
  if (name_.empty()) name_ = "main";
  for (const v1::Run* run : runs) {
    if (run->branch() != name_) continue;
    since_ = std::min(since_, FromProto(run->start_time()));
  }
}

bool DefaultBranch::Adopts(const v1::Run& run) const {
  return run.branch().empty() ||
         (run.branch() != name_ && run.branch() == VoteOf(run) &&
          !run.restricted() && since_ != absl::InfiniteFuture() &&
          FromProto(run.start_time()) < since_);
}

}  // namespace benchwatch::model
