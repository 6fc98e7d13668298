#include "core/query/changing_names.h"

#include <tuple>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "core/model/series.h"
#include "core/model/text.h"

namespace benchwatch::query {
namespace {

bool IsSameJobAndShard(const v1::Run& a, const v1::Run& b) {
  return a.environment() == b.environment() && a.job() == b.job() &&
         a.shard() == b.shard();
}

std::string QuoteFirstName(const Index& index, const IdSet& ids) {
  v1::Series series;
  model::ParseSeriesKey(index.catalog()[ids.bounds().front()]->key, &series);
  return model::Quote(model::BenchmarkName(series));
}

}  // namespace

std::optional<std::string> WarnOfChangingNames(const Index& index, int row) {
  // Fewer would also hold for a suite that was renamed once.
  constexpr size_t kCommitsInARow = 3;
  const RunEntry& newest = index.runs()[row];
  IdSet seen;
  // The set of the run before, which a run mostly shares.
  const IdSet* last = &seen;
  // The job's latest commits whose runs all had mostly new names, and those.
  absl::flat_hash_set<absl::string_view> commits;
  IdSet new_names;
  IdSet earlier_names;
  for (const RunEntry& entry : absl::MakeSpan(index.runs()).first(row + 1)) {
    const IdSet& own = *entry.series;
    IdSet added;
    if (std::exchange(last, &own) != &own) {
      added = own - seen;
      if (!added.empty()) seen |= added;
    }
    if (!IsSameJobAndShard(*entry.run, *newest.run)) continue;
    if (AreMostNamesNew(added.size(), own.size())) {
      commits.insert(entry.commit);
      earlier_names = std::exchange(new_names, std::move(added));
    } else {
      commits.clear();
    }
  }
  if (commits.size() < kCommitsInARow) return std::nullopt;
  return absl::StrCat(
      "most names are new at every commit, so they get no history and no "
      "verdict: ",
      new_names.size(), " of this run's ", newest.series->size(),
      " series, such as ", QuoteFirstName(index, new_names),
      " where the run before had ", QuoteFirstName(index, earlier_names),
      ". Keep temporary paths, hashes and times out of names and parameters "
      "(--name names a command). On a server, `benchwatch delete series "
      "PATTERN` removes the stored ones");
}

}  // namespace benchwatch::query
