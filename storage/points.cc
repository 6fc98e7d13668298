#include "storage/points.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/model/series.h"
#include "storage/series.h"

namespace benchwatch::storage {
namespace {

struct SeenSeries {
  std::vector<model::Observation> observations;
  // The newest run that had it, and the newest that reported it as gating.
  int last_run = -1;
  int last_gating_run = -2;
};

// By series id.
using ObservationMap = absl::flat_hash_map<int64_t, SeenSeries>;

v1::Measurement WithoutIdentity(v1::Measurement measurement) {
  measurement.clear_suite();
  measurement.clear_benchmark();
  measurement.clear_parameters();
  measurement.clear_metric();
  measurement.clear_unit();
  return measurement;
}

// Reads the runs from index `begin` to `end` of the timeline.
absl::Status ReadObservations(Transaction& transaction, int64_t project_id,
                              const model::Timeline& timeline, int begin,
                              int end, const HistoryOptions& options,
                              ObservationMap& observations) {
  const int first_sampled =
      static_cast<int>(timeline.commits.size()) - options.sampled_commits;
  absl::flat_hash_map<int64_t, int> indexes;
  std::vector<int64_t> ids;
  std::vector<int64_t> sampled_ids;
  for (int index = begin; index < end; ++index) {
    const model::TimelineRun& entry = timeline.runs[index];
    indexes[entry.run->id()] = index;
    ids.push_back(entry.run->id());
    if (entry.commit >= first_sampled) sampled_ids.push_back(entry.run->id());
  }
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query(R"(
          SELECT run_id, series_id, status, failure_code, failed_trials, value,
                 trial_values,
                 CASE WHEN run_id = ANY($3::bigint[]) AND trial_values IS NULL
                   THEN body END,
                 auxiliary
          FROM points
          WHERE project_id = $1 AND run_id = ANY($2::bigint[])
            AND ($4::bigint[] IS NULL OR series_id = ANY($4)))",
                        {project_id, ids, sampled_ids, options.series_ids}));
  v1::Measurement measurement;
  for (int row = 0; row < rows.size(); ++row) {
    model::Observation observation{
        .run = indexes.at(rows.at(row, 0).Integer()),
        .status = static_cast<v1::Status>(rows.at(row, 2).Integer()),
        .failure_code = static_cast<int>(rows.at(row, 3).Integer()),
        .failed_trials = static_cast<int>(rows.at(row, 4).Integer()),
        .value = rows.at(row, 5).Real(),
        .trials = rows.at(row, 6).Reals()};
    if (const Field body = rows.at(row, 7); !body.is_null()) {
      RETURN_IF_ERROR(body.ParseInto(&measurement));
      observation.samples = model::Observe(measurement, true).samples;
    }
    SeenSeries& seen = observations[rows.at(row, 1).Integer()];
    seen.last_run = std::max(seen.last_run, observation.run);
    if (!rows.at(row, 8).Boolean()) {
      seen.last_gating_run = std::max(seen.last_gating_run, observation.run);
    }
    seen.observations.push_back(std::move(observation));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status InsertPoints(Transaction& transaction, int64_t project_id,
                          absl::Span<const v1::Run* const> runs) {
  ASSIGN_OR_RETURN(const auto series_ids,
                   ResolveSeries(transaction, project_id, runs));
  const auto produce = [&](Transaction::RowWriter write) {
    for (auto ids = series_ids.begin(); const v1::Run* run : runs) {
      auto series_id = (ids++)->begin();
      for (const v1::Measurement& measurement : run->measurements()) {
        const model::Observation seen = model::Observe(measurement, false);
        write({project_id, run->id(), *series_id++, seen.value,
               seen.failure_code, seen.failed_trials,
               static_cast<int>(seen.status),
               seen.trials.empty() ? Value() : seen.trials,
               measurement.auxiliary(), WithoutIdentity(measurement)});
      }
    }
  };
  return transaction.Copy(
      "points",
      {"project_id", "run_id", "series_id", "value", "failure_code",
       "failed_trials", "status", "trial_values", "auxiliary", "body"},
      produce);
}

absl::Status LoadMeasurements(Transaction& transaction, int64_t project_id,
                              v1::Run* run) {
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query("SELECT series_id, body FROM points"
                                     " WHERE project_id = $1 AND run_id = $2",
                                     {project_id, run->id()}));
  absl::flat_hash_map<int64_t, int> row_of_series;
  std::vector<int64_t> ids;
  for (int row = 0; row < rows.size(); ++row) {
    row_of_series[ids.emplace_back(rows.at(row, 0).Integer())] = row;
  }
  ASSIGN_OR_RETURN(const std::vector<StoredSeries> all_series,
                   ListSeries(transaction, project_id, {.ids = ids}));
  for (const auto& [id, series] : all_series) {
    v1::Measurement& measurement = *run->add_measurements();
    RETURN_IF_ERROR(rows.at(row_of_series.at(id), 1).ParseInto(&measurement));
    model::CopySeriesIdentity(series, &measurement);
  }
  return absl::OkStatus();
}

absl::StatusOr<model::History> LoadHistory(Transaction& transaction,
                                           int64_t project_id,
                                           model::Timeline timeline,
                                           const HistoryOptions& options) {
  // libpq holds a whole result in memory.
  const int runs_at_once = options.series_ids ? 256 : 16;
  const int run_count = static_cast<int>(timeline.runs.size());
  ObservationMap observations;
  for (int begin = 0; begin < run_count; begin += runs_at_once) {
    RETURN_IF_ERROR(ReadObservations(transaction, project_id, timeline, begin,
                                     std::min(run_count, begin + runs_at_once),
                                     options, observations));
  }

  std::vector<int64_t> ids;
  for (const auto& [id, unused] : observations) ids.push_back(id);
  ASSIGN_OR_RETURN(std::vector<StoredSeries> all_series,
                   ListSeries(transaction, project_id, {.ids = ids}));
  std::map<std::string, StoredSeries*> by_key;
  for (StoredSeries& stored : all_series) {
    by_key[model::SeriesKey(stored.series)] = &stored;
  }
  model::History history{std::move(timeline)};
  for (const auto& [key, stored] : by_key) {
    SeenSeries& seen = observations[stored->id];
    std::ranges::sort(seen.observations, {}, &model::Observation::run);
    // A run can make a series gate, as a crash does with the wall time of the
    // harness. Only the series' own row can keep it from gating.
    if (seen.last_gating_run == seen.last_run)
      stored->series.set_auxiliary(false);
    history.series.push_back(
        {std::move(stored->series), std::move(seen.observations)});
  }
  return history;
}

}  // namespace benchwatch::storage
