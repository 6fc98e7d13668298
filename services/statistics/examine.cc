#include "services/statistics/examine.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/analysis/hardware_changes.h"
#include "core/model/series.h"
#include "core/policy/rules.h"
#include "storage/points.h"
#include "storage/series.h"

namespace benchwatch::statistics {
namespace {

using SeriesParts = std::vector<std::vector<int64_t>>;

// Moves the series that renames make one into the first part that has any.
absl::StatusOr<SeriesParts> KeepRenamedTogether(
    storage::Transaction& transaction, const Examination& examination,
    SeriesParts parts) {
  const v1::Policy& rules = examination.options.policy;
  if (parts.size() < 2 || rules.renames().empty()) return parts;
  SeriesParts regrouped(parts.size());
  absl::flat_hash_map<std::string, size_t> part_of_key;
  for (size_t part = 0; part < parts.size(); ++part) {
    ASSIGN_OR_RETURN(
        auto found,
        storage::FindSeries(transaction, examination.project_id, parts[part]));
    for (auto& [id, series] : found) {
      policy::ApplyRenames(rules, &series);
      const auto first =
          part_of_key.try_emplace(model::SeriesKey(series), part).first;
      regrouped[first->second].push_back(id);
    }
  }
  return regrouped;
}

// Keeps what MarkMovedSuites reads of each series.
void AddToOutline(const model::History& part, model::History& outline) {
  for (const auto& [series, observations] : part.series) {
    model::SeriesHistory& kept = outline.series.emplace_back();
    kept.series.set_suite(series.suite());
    kept.series.set_auxiliary(series.auxiliary());
    kept.observations = {{.run = observations.front().run},
                         {.run = observations.back().run}};
  }
}

}  // namespace

absl::StatusOr<v1::Detection> ExamineWindow(storage::Transaction& transaction,
                                            const Examination& examination,
                                            const model::Timeline& timeline,
                                            const analysis::Window& window,
                                            IsCancelled is_cancelled) {
  ASSIGN_OR_RETURN(SeriesParts parts,
                   storage::SplitHistory(transaction, examination.project_id,
                                         timeline, examination.part_points));
  ASSIGN_OR_RETURN(
      parts, KeepRenamedTogether(transaction, examination, std::move(parts)));
  std::vector<v1::Finding> changes;
  model::History outline{timeline};
  for (std::vector<int64_t>& ids : parts) {
    if (is_cancelled()) return absl::CancelledError("the call was cancelled");
    ASSIGN_OR_RETURN(
        model::History part,
        storage::LoadHistory(transaction, examination.project_id, timeline,
                             {.series_ids = std::move(ids)}));
    policy::ApplyPolicy(examination.options.policy, examination.line, &part);
    std::ranges::move(analysis::FindChanges(part, window, examination.options),
                      std::back_inserter(changes));
    AddToOutline(part, outline);
  }

  // The parts follow the series' ids, and so the order of arrival.
  std::ranges::stable_sort(changes, {}, model::SeriesKey<v1::Finding>);
  // Whether most of a suite moved is the one thing that no part can tell.
  for (v1::Finding& change : changes) change.clear_suite_moved();
  analysis::MarkMovedSuites(outline, changes);
  v1::Detection result;
  for (v1::Finding& change : changes) *result.add_changes() = std::move(change);
  return result;
}

}  // namespace benchwatch::statistics
