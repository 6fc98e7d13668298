#include "core/analysis/incidents/shared_commits.h"

#include <algorithm>
#include <cstdint>
#include <queue>
#include <utility>

namespace benchwatch::analysis {
namespace {

struct Candidate {
  int position = 0;
  int64_t votes = 0;
  // The ranges that contain it.
  std::vector<int> holders;
};

int64_t VotesFor(const SuspectRange& suspect, int position) {
  constexpr int64_t kWholeVote = int64_t{1} << 32;
  if (!suspect.votes) return 0;
  const CommitRange& range = suspect.range;
  const int64_t share = kWholeVote / (range.first_bad - range.last_good);
  return position == range.commit ? share + share / 2 : share;
}

// A group's shared commits end where one of its ranges does.
std::vector<Candidate> CandidatesOf(absl::Span<const SuspectRange> suspects) {
  std::vector<int> positions;
  for (const SuspectRange& suspect : suspects) {
    positions.push_back(suspect.range.commit);
    positions.push_back(suspect.range.first_bad);
  }
  std::ranges::sort(positions);
  positions.erase(std::unique(positions.begin(), positions.end()),
                  positions.end());
  std::vector<Candidate> candidates;
  candidates.reserve(positions.size());
  for (const int position : positions) candidates.push_back({position});
  return candidates;
}

absl::Span<Candidate> Within(std::vector<Candidate>& candidates,
                             const CommitRange& range) {
  const auto after = [&](int position) {
    return std::ranges::upper_bound(candidates, position, {},
                                    &Candidate::position) -
           candidates.begin();
  };
  const auto begin = after(range.last_good);
  return absl::MakeSpan(candidates)
      .subspan(begin, after(range.first_bad) - begin);
}

}  // namespace

std::vector<std::vector<int>> GroupBySharedCommit(
    absl::Span<const SuspectRange> suspects) {
  std::vector<Candidate> candidates = CandidatesOf(suspects);
  for (int index = 0; const SuspectRange& suspect : suspects) {
    for (Candidate& candidate : Within(candidates, suspect.range)) {
      candidate.votes += VotesFor(suspect, candidate.position);
      candidate.holders.push_back(index);
    }
    ++index;
  }
  // Votes only fall, so an entry that is out of date can be put back later.
  std::priority_queue<std::pair<int64_t, size_t>> queue;
  for (size_t i = 0; i < candidates.size(); ++i) {
    queue.emplace(candidates[i].votes, i);
  }
  std::vector<bool> grouped(suspects.size());
  std::vector<std::vector<int>> groups;
  while (!queue.empty() && queue.top().first > 0) {
    const auto [votes, best] = queue.top();
    queue.pop();
    if (votes != candidates[best].votes) {
      queue.emplace(candidates[best].votes, best);
      continue;
    }
    std::vector<int>& group = groups.emplace_back();
    for (const int holder : candidates[best].holders) {
      if (grouped[holder]) continue;
      grouped[holder] = true;
      group.push_back(holder);
      for (Candidate& other : Within(candidates, suspects[holder].range)) {
        other.votes -= VotesFor(suspects[holder], other.position);
      }
    }
  }
  return groups;
}

}  // namespace benchwatch::analysis
