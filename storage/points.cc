#include "storage/points.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/model/series.h"
#include "storage/blocks.h"
#include "storage/series.h"
#include "storage/stored_points.h"

namespace benchwatch::storage {
namespace {

// The measurements of one run in one block, in order of series id.
struct NewBlock {
  int64_t run_id = 0;
  int64_t number = 0;
  std::vector<std::pair<int64_t, const v1::Measurement*>> points;
  std::string observations;
};

void AddNewBlocks(const v1::Run& run, const std::vector<int64_t>& series_ids,
                  std::vector<NewBlock>& blocks) {
  decltype(NewBlock::points) points;
  points.reserve(series_ids.size());
  for (auto id = series_ids.begin();
       const v1::Measurement& measurement : run.measurements()) {
    points.emplace_back(*id++, &measurement);
  }
  if (!std::ranges::is_sorted(series_ids)) std::ranges::sort(points);
  for (auto begin = points.begin(); begin != points.end();) {
    const int64_t number = BlockOf(begin->first);
    const auto end = std::find_if(begin, points.end(), [&](const auto& point) {
      return BlockOf(point.first) != number;
    });
    blocks.push_back({run.id(), number, {begin, end}});
    begin = end;
  }
}

// Copies all but the series' identity and the samples. Reusing `body` saves
// its allocations.
void FillPointBody(const v1::Measurement& measurement, v1::Measurement& body) {
  body.set_direction(measurement.direction());
  body.set_auxiliary(measurement.auxiliary());
  body.set_status(measurement.status());
  body.clear_value();
  if (measurement.has_value()) body.set_value(measurement.value());
  *body.mutable_trials() = measurement.trials();
  *body.mutable_base_trials() = measurement.base_trials();
  for (v1::Trial& trial : *body.mutable_trials()) trial.clear_samples();
  for (v1::Trial& trial : *body.mutable_base_trials()) trial.clear_samples();
}

// Also fills in the blocks' observations.
absl::Status CopyPoints(Transaction& transaction, int64_t project_id,
                        std::vector<NewBlock>& blocks) {
  const auto produce = [&](CopyWriter& writer) {
    v1::Measurement body;
    std::string bytes;
    for (NewBlock& block : blocks) {
      for (const auto& [id, measurement] : block.points) {
        const ObservationRecord record{SlotOf(id),
                                       model::Observe(*measurement, false)};
        AppendObservation(record, &block.observations);
        FillPointBody(*measurement, body);
        body.SerializeToString(&bytes);
        writer.Row(project_id, block.run_id, id, record.observation.value,
                   static_cast<int16_t>(record.observation.status),
                   static_cast<int16_t>(measurement->direction()),
                   measurement->auxiliary(), bytes);
      }
    }
  };
  return transaction.Copy(
      "points (project_id, run_id, series_id, value, status, direction,"
      " auxiliary, body)",
      produce);
}

absl::Status CopyBlocks(Transaction& transaction, int64_t project_id,
                        const std::vector<NewBlock>& blocks) {
  RETURN_IF_ERROR(
      transaction.Copy("observations (project_id, run_id, block, body)",
                       [&](CopyWriter& writer) {
                         for (const NewBlock& block : blocks) {
                           writer.Row(project_id, block.run_id, block.number,
                                      block.observations);
                         }
                       }));
  return transaction.Copy(
      "samples (project_id, run_id, block, body)", [&](CopyWriter& writer) {
        std::string body;
        for (const NewBlock& block : blocks) {
          body.clear();
          for (const auto& [id, measurement] : block.points) {
            AppendSamples(SlotOf(id), *measurement, &body);
          }
          if (body.empty()) continue;
          writer.Row(project_id, block.run_id, block.number, body);
        }
      });
}

}  // namespace

absl::StatusOr<std::vector<query::IdSet>> InsertPoints(
    Transaction& transaction, int64_t project_id,
    absl::Span<const v1::Run* const> runs) {
  ASSIGN_OR_RETURN(const auto series_ids,
                   ResolveSeries(transaction, project_id, runs));
  std::vector<NewBlock> blocks;
  std::vector<query::IdSet> sets;
  for (size_t i = 0; i < runs.size(); ++i) {
    AddNewBlocks(*runs[i], series_ids[i], blocks);
    sets.push_back(query::IdSet::Of(series_ids[i]));
  }
  RETURN_IF_ERROR(CopyPoints(transaction, project_id, blocks));
  RETURN_IF_ERROR(CopyBlocks(transaction, project_id, blocks));
  return sets;
}

absl::Status LoadMeasurements(Transaction& transaction, int64_t project_id,
                              v1::Run* run) {
  RETURN_IF_ERROR(
      ExpectPoints(transaction, project_id, {run->id()}, {run->id()}));
  absl::flat_hash_map<int64_t, v1::Measurement> measurements;
  std::vector<int64_t> ids;
  RETURN_IF_ERROR(ForEachMeasurement(
      transaction, project_id, run->id(), std::nullopt,
      [&](int64_t series_id, v1::Measurement& measurement) {
        measurements[ids.emplace_back(series_id)] = std::move(measurement);
      }));
  ASSIGN_OR_RETURN(const std::vector<StoredSeries> all_series,
                   FindSeries(transaction, project_id, ids));
  for (const auto& [id, series] : all_series) {
    v1::Measurement& measurement = *run->add_measurements();
    measurement = std::move(measurements[id]);
    model::CopySeriesIdentity(series, &measurement);
  }
  return absl::OkStatus();
}

}  // namespace benchwatch::storage
