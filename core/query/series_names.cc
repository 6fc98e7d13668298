#include "core/query/series_names.h"

#include <algorithm>
#include <deque>
#include <iterator>
#include <set>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/model/series.h"
#include "core/query/renamed_series.h"

namespace benchwatch::query {
namespace {

// `into` keeps its own observation of a run that has both.
void Absorb(std::vector<model::Observation> other,
            std::vector<model::Observation>& into) {
  if (!into.empty()) {
    std::vector<model::Observation> both;
    std::ranges::set_union(into, other, std::back_inserter(both), {},
                           &model::Observation::run, &model::Observation::run);
    other = std::move(both);
  }
  into = std::move(other);
}

}  // namespace

SeriesNames::SeriesNames(absl::Span<const RunEntry> entries,
                         const Catalog& catalog,
                         const model::Timeline& timeline,
                         const v1::Policy& policy, const v1::Policy& proposed)
    : catalog_(&catalog),
      environment_(timeline.environment),
      legs_(FindLegs(entries, timeline)) {
  for (RenamedSeries& one :
       FindRenamedSeries(entries, catalog, timeline, policy, proposed)) {
    for (const int64_t id : one.ids) {
      if (catalog[id]->key != one.key) renamed_[id] = one.key;
    }
    if (one.ids.size() > 1) aliases_.push_back(std::move(one.ids));
  }
  split_ = of_each_shard_ =
      WithAliases(FindSeriesOfEachShard(entries, timeline));
  for (auto& [job, leg] : legs_) {
    leg.series = WithAliases(leg.series);
    split_ |= leg.series;
  }
  if (split_.empty()) return;
  for (const auto& [commit, run, row] : timeline.runs) {
    reporters_[ReporterOf(*run)] |= *entries[row].series & split_;
  }
}

SeriesNames::Reporter SeriesNames::ReporterOf(const v1::Run& run) {
  return {run.job(), run.shard(), run.shard_count()};
}

const std::string& SeriesNames::KeyOf(int64_t id) const {
  const auto found = renamed_.find(id);
  return found == renamed_.end() ? (*catalog_)[id]->key : found->second;
}

std::string SeriesNames::KeyOf(int64_t id, const Reporter& reporter) const {
  const auto& [job, shard, shard_count] = reporter;
  v1::Series series;
  model::ParseSeriesKey(KeyOf(id), &series);
  if (const auto leg = legs_.find(job);
      leg != legs_.end() && leg->second.series.contains(id)) {
    (*series.mutable_parameters())[kLegParameter] = leg->second.name;
  }
  if (shard_count > 1 && of_each_shard_.contains(id)) {
    (*series.mutable_parameters())[kShardParameter] =
        absl::StrCat(shard, "/", shard_count);
  }
  return model::SeriesKey(series);
}

IdSet SeriesNames::WithAliases(const IdSet& ids) const {
  std::vector<int64_t> more;
  for (const std::vector<int64_t>& group : aliases_) {
    if (std::ranges::any_of(group,
                            [&](int64_t id) { return ids.contains(id); })) {
      more.insert(more.end(), group.begin(), group.end());
    }
  }
  return ids | IdSet::Of(std::move(more));
}

std::vector<std::string> SeriesNames::PresentKeys(int64_t id) const {
  if (!split_.contains(id)) return {KeyOf(id)};
  std::set<std::string> keys;
  for (const auto& [reporter, series] : reporters_) {
    if (series.contains(id)) keys.insert(KeyOf(id, reporter));
  }
  return {keys.begin(), keys.end()};
}

model::History SeriesNames::Assemble(
    model::Timeline timeline, std::vector<SeriesObservations> stored) const {
  struct Piece {
    absl::string_view key;
    bool renamed;
    absl::string_view stored_key;
    std::vector<model::Observation> observations;
  };
  std::vector<Piece> pieces;
  pieces.reserve(stored.size());
  std::deque<std::string> split_keys;
  std::set<Reporter> reporters;
  std::vector<const Reporter*> reporter_of_run;
  for (size_t run = 0; run < timeline.runs.size() && !split_.empty(); ++run) {
    reporter_of_run.push_back(
        &*reporters.insert(ReporterOf(*timeline.runs[run].run)).first);
  }
  for (auto& [id, observations] : stored) {
    const std::string& key = KeyOf(id);
    const std::string& stored_key = (*catalog_)[id]->key;
    const bool renamed = &key != &stored_key;
    if (!split_.contains(id)) {
      pieces.push_back({key, renamed, stored_key, std::move(observations)});
      continue;
    }
    std::map<const Reporter*, std::vector<model::Observation>> by_reporter;
    for (model::Observation& seen : observations) {
      by_reporter[reporter_of_run[seen.run]].push_back(std::move(seen));
    }
    for (auto& [reporter, own] : by_reporter) {
      pieces.push_back({split_keys.emplace_back(KeyOf(id, *reporter)), renamed,
                        stored_key, std::move(own)});
    }
  }
  std::ranges::sort(pieces, {}, [](const Piece& piece) {
    return std::tuple(piece.key, piece.renamed, piece.stored_key);
  });
  model::History history{std::move(timeline)};
  history.series.reserve(pieces.size());
  for (absl::string_view last; Piece & piece : pieces) {
    if (std::exchange(last, piece.key) != piece.key) {
      v1::Series& series = history.series.emplace_back().series;
      model::ParseSeriesKey(piece.key, &series);
      series.set_environment(environment_);
    }
    Absorb(std::move(piece.observations), history.series.back().observations);
  }
  for (model::SeriesHistory& one : history.series)
    model::SetDirectionAndAuxiliary(one);
  return history;
}

void SeriesNames::AddToDigest(const IdSet& ids, model::Digest& digest) const {
  for (const auto& [id, key] : renamed_) {
    if (ids.contains(id)) digest.AddInteger(id).AddText(key);
  }
  const IdSet sharded = of_each_shard_ & ids;
  for (const int64_t bound : sharded.bounds()) digest.AddInteger(bound);
  for (const auto& [job, leg] : legs_) {
    const IdSet shared = leg.series & ids;
    if (!shared.empty()) digest.AddText(job).AddText(leg.name);
    for (const int64_t bound : shared.bounds()) digest.AddInteger(bound);
  }
}

}  // namespace benchwatch::query
