#include "core/backtest/plan.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/backtest/method.h"
#include "core/model/text.h"

namespace benchwatch::backtest {

absl::StatusOr<std::vector<PlannedCommit>> PlanCommits(
    const query::BranchHistory& branch, absl::string_view environment,
    int most) {
  // By position, and then by night where a commit was measured on several.
  std::map<std::pair<int, int>, std::vector<TimelinePlace>> places;
  int longest = 0;
  for (const model::Timeline& timeline : branch.timelines) {
    if (!environment.empty() && timeline.environment != environment) continue;
    const std::vector<std::string>& commits = timeline.commits;
    longest = std::max(longest, static_cast<int>(commits.size()));
    const int end = static_cast<int>(commits.size()) - kMethod.later_commits();
    for (int at = 1, night = 0; at < end; ++at) {
      night = commits[at] == commits[at - 1] ? night + 1 : 0;
      if (at < kMethod.least_past || end - at > most) continue;
      const int position = branch.first_parents.Find(commits[at]).value_or(0);
      places[{position, night}].push_back({&timeline, at});
    }
  }
  if (longest == 0 && !environment.empty()) {
    return absl::NotFoundError(absl::StrCat(
        "the branch has no runs in the environment ", model::Quote(environment),
        "\nName one that has results, or leave --environment out."));
  }
  if (longest < kMethod.least_commits) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the history is too short: a backtest needs ", kMethod.least_commits,
        " measured commits in one environment, and it has ", longest,
        "\nEach replayed commit needs ", kMethod.least_past,
        " before it as its baseline, and ", kMethod.later_commits(),
        " after it to show that nothing changed. Measure more commits, or "
        "import older results."));
  }
  while (std::ssize(places) > most) places.erase(places.begin());

  std::vector<PlannedCommit> plan;
  plan.reserve(places.size());
  for (auto& [when, own] : places) {
    plan.push_back({static_cast<int>(plan.size()), when.first, std::move(own)});
  }
  for (int round = 0; round < kMethod.rounds; ++round) {
    plan[round * plan.size() / kMethod.rounds].rounds.push_back(round);
  }
  return plan;
}

std::vector<Attempt> AttemptsAt(absl::Span<const query::RunEntry> entries,
                                const TimelinePlace& place) {
  std::vector<Attempt> attempts;
  for (const model::TimelineRun& next :
       model::RunsAt(*place.timeline, place.commit, place.commit + 1)) {
    const auto is_repeated = [&](const model::TimelineRun& earlier) {
      return earlier.run->job() == next.run->job() &&
             earlier.run->shard() == next.run->shard() &&
             !(*entries[earlier.row].series & *entries[next.row].series)
                  .empty();
    };
    const auto open = std::ranges::find_if(attempts, [&](const Attempt& one) {
      return std::ranges::none_of(one, is_repeated);
    });
    (open == attempts.end() ? attempts.emplace_back() : *open).push_back(next);
  }
  return attempts;
}

model::Timeline MakeHead(absl::Span<const query::RunEntry> entries,
                         const TimelinePlace& place, int count) {
  Attempt all;
  for (TimelinePlace next = place; count > 0; ++next.commit) {
    for (const Attempt& attempt : AttemptsAt(entries, next)) {
      if (count-- > 0) std::ranges::copy(attempt, std::back_inserter(all));
    }
  }
  return AsTimeline(place, std::move(all));
}

model::Timeline AsTimeline(const TimelinePlace& place, Attempt attempt) {
  for (model::TimelineRun& run : attempt) run.commit = 0;
  return {place.timeline->environment,
          {place.timeline->commits[place.commit]},
          std::move(attempt)};
}

}  // namespace benchwatch::backtest
