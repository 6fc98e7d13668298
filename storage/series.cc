#include "storage/series.h"

#include <nlohmann/json.hpp>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "absl/strings/str_cat.h"
#include "core/model/commit_graph.h"
#include "core/model/digest.h"
#include "core/model/series.h"
#include "storage/projects.h"

namespace benchwatch::storage {
namespace {

struct WantedSeries {
  const v1::Run* run = nullptr;
  const v1::Measurement* measurement = nullptr;
  int64_t id = 0;
};

// By digest.
using WantedSeriesMap = absl::node_hash_map<std::string, WantedSeries>;

std::string ParametersAsJson(const model::StringMap& parameters) {
  nlohmann::json object = nlohmann::json::object();
  for (const auto& [key, value] : parameters) object[key] = value;
  return object.dump();
}

absl::Status ParseParameters(const std::string& text,
                             model::StringMap* parameters) {
  if (text == "{}") return absl::OkStatus();
  const auto object = nlohmann::json::parse(text, nullptr, false);
  for (const auto& [key, value] : object.items()) {
    if (!value.is_string()) {
      return absl::DataLossError("a series' stored parameters are damaged");
    }
    (*parameters)[key] = value.get<std::string>();
  }
  return absl::OkStatus();
}

// Fills in the ids that are still lacking and stored.
absl::Status LookUpSeries(Transaction& transaction, int64_t project_id,
                          WantedSeriesMap& wanted) {
  std::vector<Value> digests;
  for (const auto& [digest, series] : wanted) {
    if (series.id == 0) digests.emplace_back(digest);
  }
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(R"(
      SELECT digest, id, direction, auxiliary FROM series
      WHERE project_id = $1 AND digest = ANY($2::text[]))",
                                                      {project_id, digests}));
  Batch changes;
  for (int row = 0; row < rows.size(); ++row) {
    WantedSeries& series = wanted.at(rows.at(row, 0).Text());
    series.id = rows.at(row, 1).Integer();
    const int64_t stored = rows.at(row, 2).Integer();
    const int64_t reported = series.measurement->direction();
    const int64_t direction = reported == 0 ? stored : reported;
    const bool auxiliary = series.measurement->auxiliary();
    if (model::EntersHistory(*series.run) &&
        series.measurement->status() == v1::STATUS_OK &&
        (direction != stored || auxiliary != rows.at(row, 3).Boolean())) {
      changes.Add({series.id, direction, auxiliary});
    }
  }
  if (changes.empty()) return absl::OkStatus();
  RETURN_IF_ERROR(RaiseSettingsVersion(transaction, project_id));
  return transaction.Execute(R"(
      UPDATE series SET direction = new.direction, auxiliary = new.auxiliary
      FROM unnest($2::bigint[], $3::smallint[], $4::boolean[])
        AS new (id, direction, auxiliary)
      WHERE project_id = $1 AND series.id = new.id)",
                             changes.After({project_id}));
}

absl::Status CreateSeries(Transaction& transaction, int64_t project_id,
                          WantedSeriesMap& wanted) {
  Batch batch;
  for (const auto& [digest, series] : wanted) {
    if (series.id != 0) continue;
    const v1::Measurement& measurement = *series.measurement;
    batch.Add({digest, series.run->environment(), measurement.suite(),
               measurement.benchmark(),
               ParametersAsJson(measurement.parameters()), measurement.metric(),
               measurement.unit(), static_cast<int>(measurement.direction()),
               measurement.auxiliary()});
  }
  if (batch.empty()) return absl::OkStatus();
  // In one order, so that simultaneous first uploads cannot deadlock.
  RETURN_IF_ERROR(transaction.Execute(R"(
      INSERT INTO series (project_id, digest, environment, suite, benchmark,
                          parameters, metric, unit, direction, auxiliary)
      SELECT $1, * FROM unnest($2::text[], $3::text[], $4::text[], $5::text[],
        $6::jsonb[], $7::text[], $8::text[], $9::smallint[], $10::boolean[])
      ORDER BY 2
      ON CONFLICT DO NOTHING)",
                                      batch.After({project_id})));
  return LookUpSeries(transaction, project_id, wanted);
}

}  // namespace

absl::StatusOr<std::vector<std::vector<int64_t>>> ResolveSeries(
    Transaction& transaction, int64_t project_id,
    absl::Span<const v1::Run* const> runs) {
  WantedSeriesMap wanted;
  std::vector<const WantedSeries*> by_measurement;
  for (const v1::Run* run : runs) {
    for (const v1::Measurement& measurement : run->measurements()) {
      WantedSeries& series = wanted[model::Digest()
                                        .AddText(run->environment())
                                        .AddText(model::SeriesKey(measurement))
                                        .Finish()];
      if (series.run == nullptr || model::EntersHistory(*run)) {
        series = {run, &measurement};
      }
      by_measurement.push_back(&series);
    }
  }
  RETURN_IF_ERROR(LookUpSeries(transaction, project_id, wanted));
  RETURN_IF_ERROR(CreateSeries(transaction, project_id, wanted));

  std::vector<std::vector<int64_t>> ids;
  for (auto next = by_measurement.begin(); const v1::Run* run : runs) {
    for (int64_t& id : ids.emplace_back(run->measurements_size())) {
      id = (*next++)->id;
    }
  }
  return ids;
}

absl::StatusOr<std::vector<StoredSeries>> ListSeries(
    Transaction& transaction, int64_t project_id, const SeriesFilter& filter) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query(
          absl::StrCat(R"(
          SELECT id, environment, suite, benchmark, parameters, metric, unit,
                 direction, auxiliary
          FROM series
          WHERE project_id = $1 AND ($3 = '' OR environment = $3)
            AND ($4 = '' OR metric = $4)
            AND ($5::bigint[] IS NULL OR id = ANY($5)) AND )",
                       kMatchesBenchmark, R"(
          ORDER BY benchmark, auxiliary, suite, parameters::text, metric,
                   environment, unit
          OFFSET $6 LIMIT $7)"),
          {project_id, filter.benchmark, filter.environment, filter.metric,
           filter.ids, filter.offset, filter.limit}));
  std::vector<StoredSeries> found(rows.size());
  for (int row = 0; row < rows.size(); ++row) {
    found[row].id = rows.at(row, 0).Integer();
    v1::Series& series = found[row].series;
    series.set_environment(rows.at(row, 1).Text());
    series.set_suite(rows.at(row, 2).Text());
    series.set_benchmark(rows.at(row, 3).Text());
    RETURN_IF_ERROR(
        ParseParameters(rows.at(row, 4).Text(), series.mutable_parameters()));
    series.set_metric(rows.at(row, 5).Text());
    series.set_unit(rows.at(row, 6).Text());
    series.set_direction(static_cast<v1::Direction>(rows.at(row, 7).Integer()));
    series.set_auxiliary(rows.at(row, 8).Boolean());
  }
  return found;
}

}  // namespace benchwatch::storage
