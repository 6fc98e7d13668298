#include "core/query/baseline.h"

#include <iterator>
#include <optional>
#include <ranges>
#include <set>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"

namespace benchwatch::query {
namespace {

constexpr int kBaselineCommits = 100;
constexpr int kLeastCommitsOfSeries = 20;

model::Timeline PickCommits(const model::Timeline& past,
                            const std::set<int>& commits) {
  model::Timeline picked{past.environment};
  for (const int commit : commits) {
    model::Append(model::Slice(past, commit, commit + 1), picked);
  }
  return picked;
}

// Counts the commits of each series, until it has enough.
class CommitCounter {
 public:
  explicit CommitCounter(const IdSet& series)
      : with_fewer_(kLeastCommitsOfSeries, series) {}

  const IdSet& lacking() const { return with_fewer_.back(); }

  void Count(const IdSet& measured) {
    for (size_t count = with_fewer_.size() - 1; count > 0; --count) {
      with_fewer_[count] =
          (with_fewer_[count] - measured) | with_fewer_[count - 1];
    }
    with_fewer_[0] = with_fewer_[0] - measured;
  }

 private:
  // The nth set holds the series with at most n commits.
  std::vector<IdSet> with_fewer_;
};

}  // namespace

Baseline ChooseBaseline(absl::Span<const RunEntry> entries,
                        const model::Timeline& past,
                        const model::Timeline& head, const SeriesNames& names) {
  const int count = static_cast<int>(past.commits.size());
  const auto series_at = [&](int commit) {
    return SeriesOf(entries, model::RunsAt(past, commit, commit + 1));
  };
  // What the head's jobs last reported shows what is missing, or was renamed.
  IdSet wanted = SeriesOf(entries, head.runs);
  const IdSet own = names.WithAliases(wanted);
  std::set<int> recent;
  if (count > 0) recent.insert(count - 1);
  absl::flat_hash_map<absl::string_view, std::optional<int>> last_of_job;
  for (const model::TimelineRun& entry : head.runs)
    last_of_job[entry.run->job()];
  const auto newest = model::RunsAt(past, count - kBaselineCommits, count);
  for (const model::TimelineRun& entry : std::views::reverse(newest)) {
    const auto last = last_of_job.find(entry.run->job());
    if (last == last_of_job.end() ||
        last->second.value_or(entry.commit) != entry.commit) {
      continue;
    }
    last->second = entry.commit;
    recent.insert(entry.commit);
    wanted |= *entries[entry.row].series;
  }
  Baseline baseline{.series = names.WithAliases(wanted)};

  const IdSet known = own & SeriesOf(entries, past.runs);
  const IdSet& guides = known.empty() ? baseline.series : known;
  CommitCounter counter(known);
  int commit = count - 1;
  for (; commit >= 0 &&
         (std::ssize(recent) < kBaselineCommits || commit >= *recent.begin());
       --commit) {
    const IdSet measured = series_at(commit);
    if ((measured & guides).empty()) continue;
    recent.insert(commit);
    if (!counter.lacking().empty()) counter.Count(names.WithAliases(measured));
  }
  baseline.recent = PickCommits(past, recent);

  baseline.rare_series =
      counter.lacking() & SeriesOf(entries, model::RunsAt(past, 0, commit + 1));
  std::set<int> older;
  for (; commit >= 0 && !(counter.lacking() & baseline.rare_series).empty();
       --commit) {
    const IdSet measured = series_at(commit) & counter.lacking();
    if (measured.empty()) continue;
    older.insert(commit);
    counter.Count(names.WithAliases(measured));
  }
  baseline.older = PickCommits(past, older);
  return baseline;
}

}  // namespace benchwatch::query
