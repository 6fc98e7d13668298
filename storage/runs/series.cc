#include "storage/runs/series.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "core/model/digest.h"
#include "core/model/series.h"

namespace benchwatch::storage {
namespace {

struct WantedSeries {
  std::string digest;
  const NewRun* run = nullptr;
  // Of its measurement in that run.
  int index = 0;
  int64_t id = 0;
};

// Series ids, by the digest of a list of series. The order keeps those who
// store the same lists from deadlocking.
using SeriesLists = std::map<std::string, std::vector<int64_t>>;

absl::Status ParseParameters(const std::string& text,
                             model::StringMap* parameters) {
  if (text == "{}") return absl::OkStatus();
  const auto object = nlohmann::json::parse(text, nullptr, false);
  for (const auto& [key, value] : object.items()) {
    if (!value.is_string()) {
      return absl::DataLossError(
          "a series' stored parameters are damaged; restore the database from "
          "a backup");
    }
    (*parameters)[key] = value.get<std::string>();
  }
  return absl::OkStatus();
}

std::string DigestOfSeriesList(const NewRun& run) {
  model::Digest digest;
  digest.AddText(run.header().environment());
  for (int i = 0; i < run.keys().size(); ++i) digest.AddText(run.keys()[i]);
  return digest.Finish();
}

// Finds the ids of many series one by one, and creates those that are new.
class SeriesResolver {
 public:
  SeriesResolver(Transaction& transaction, int64_t project_id)
      : transaction_(transaction), project_id_(project_id) {}

  // Resolve sets `*id`.
  void Want(const NewRun& run, int index, int64_t* id) {
    std::string digest = model::Digest()
                             .AddText(run.header().environment())
                             .AddText(run.keys()[index])
                             .Finish();
    const auto [entry, added] = by_digest_.try_emplace(digest, wanted_.size());
    if (added) wanted_.push_back({std::move(digest), &run, index});
    targets_.emplace_back(entry->second, id);
  }

  absl::Status Resolve() {
    RETURN_IF_ERROR(LookUp());
    if (std::ranges::count(wanted_, 0, &WantedSeries::id) > 0) {
      RETURN_IF_ERROR(transaction_.Hold(Lock::kSeries, project_id_));
      // Whoever held the lock may have created them.
      RETURN_IF_ERROR(LookUp());
      RETURN_IF_ERROR(Create());
    }
    for (const auto& [index, id] : targets_) *id = wanted_[index].id;
    return absl::OkStatus();
  }

 private:
  absl::Status LookUp() {
    std::vector<Value> digests;
    for (const WantedSeries& series : wanted_) {
      if (series.id == 0) digests.emplace_back(series.digest);
    }
    // OFFSET makes it one look-up a digest. While a project grows faster than
    // its statistics, the planner would read all of its series each time.
    ASSIGN_OR_RETURN(const Rows rows,
                     transaction_.Query(R"(
        SELECT wanted, id FROM unnest($2::text[]) AS wanted, LATERAL (
          SELECT id FROM series WHERE project_id = $1 AND digest = wanted
          OFFSET 0) AS found)",
                                        {project_id_, digests}));
    for (int row = 0; row < rows.size(); ++row) {
      wanted_[by_digest_.at(rows.at(row, 0).View())].id =
          rows.at(row, 1).Integer();
    }
    return absl::OkStatus();
  }

  absl::Status Create() {
    ASSIGN_OR_RETURN(int64_t last_id, LastSeriesId(transaction_, project_id_));
    const auto produce = [&](Transaction::RowSink write) {
      v1::Series name;
      for (WantedSeries& series : wanted_) {
        if (series.id != 0) continue;
        series.id = ++last_id;
        model::ParseSeriesKey(series.run->keys()[series.index], &name);
        write({project_id_, series.id, series.digest,
               series.run->header().environment(), name.suite(),
               name.benchmark(), ParametersAsJson(name.parameters()),
               name.metric(), name.unit(),
               IsAuxiliary(series.run->point(series.index))});
      }
    };
    return transaction_.Copy(
        "series (project_id, id, digest, environment, suite, benchmark,"
        " parameters, metric, unit, auxiliary)",
        produce);
  }

  Transaction& transaction_;
  const int64_t project_id_;
  // In the runs' order, so that neighbours share a block.
  std::vector<WantedSeries> wanted_;
  absl::flat_hash_map<std::string, size_t> by_digest_;
  std::vector<std::pair<size_t, int64_t*>> targets_;
};

// Each range's first id, and the one after its last. Unlike an IdSet, this
// keeps the order.
std::vector<int64_t> ToRanges(const std::vector<int64_t>& ids) {
  std::vector<int64_t> bounds;
  for (const int64_t id : ids) {
    if (bounds.empty() || bounds.back() != id) {
      bounds.insert(bounds.end(), 2, id);
    }
    ++bounds.back();
  }
  return bounds;
}

std::vector<int64_t> FromRanges(const std::vector<int64_t>& bounds) {
  std::vector<int64_t> ids;
  for (size_t i = 0; i + 1 < bounds.size(); i += 2) {
    for (int64_t id = bounds[i]; id < bounds[i + 1]; ++id) ids.push_back(id);
  }
  return ids;
}

absl::StatusOr<SeriesLists> FindSeriesLists(
    Transaction& transaction, int64_t project_id,
    const std::vector<std::string>& digests) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query(
          R"(
      SELECT digest, series_ranges FROM series_lists
      WHERE project_id = $1 AND digest = ANY($2::text[]))",
          {project_id, std::vector<Value>(digests.begin(), digests.end())}));
  SeriesLists lists;
  for (int row = 0; row < rows.size(); ++row) {
    lists[rows.at(row, 0).Text()] = FromRanges(rows.at(row, 1).Integers());
  }
  return lists;
}

absl::Status InsertSeriesLists(Transaction& transaction, int64_t project_id,
                               const SeriesLists& lists) {
  Batch batch;
  for (const auto& [digest, ids] : lists) batch.Add({digest, ToRanges(ids)});
  return transaction.Execute(R"(
      INSERT INTO series_lists
      SELECT $1, digest, ids::bigint[]
      FROM unnest($2::text[], $3::text[]) AS lists (digest, ids)
      ON CONFLICT DO NOTHING)",
                             batch.After({project_id}));
}

}  // namespace

std::string ParametersAsJson(const model::StringMap& parameters) {
  nlohmann::json object = nlohmann::json::object();
  for (const auto& [key, value] : parameters) object[key] = value;
  return object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

absl::StatusOr<std::vector<std::vector<int64_t>>> ResolveSeries(
    Transaction& transaction, int64_t project_id,
    absl::Span<const NewRun* const> runs) {
  std::vector<std::string> digests;
  digests.reserve(runs.size());
  for (const NewRun* run : runs) digests.push_back(DigestOfSeriesList(*run));
  ASSIGN_OR_RETURN(SeriesLists lists,
                   FindSeriesLists(transaction, project_id, digests));

  SeriesLists new_lists;
  SeriesResolver resolver(transaction, project_id);
  for (size_t i = 0; i < runs.size(); ++i) {
    if (lists.contains(digests[i]) || new_lists.contains(digests[i])) continue;
    std::vector<int64_t>& list = new_lists[digests[i]];
    list.resize(runs[i]->keys().size());
    for (int j = 0; j < runs[i]->keys().size(); ++j) {
      resolver.Want(*runs[i], j, &list[j]);
    }
  }
  if (!new_lists.empty()) {
    RETURN_IF_ERROR(resolver.Resolve());
    RETURN_IF_ERROR(InsertSeriesLists(transaction, project_id, new_lists));
    lists.merge(new_lists);
  }

  std::vector<std::vector<int64_t>> ids;
  ids.reserve(runs.size());
  for (const std::string& digest : digests) ids.push_back(lists.at(digest));
  return ids;
}

absl::StatusOr<int64_t> CountSeries(Transaction& transaction,
                                    int64_t project_id) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query("SELECT count(*) FROM series WHERE project_id = $1",
                        {project_id}));
  return rows.at(0, 0).Integer();
}

absl::StatusOr<int64_t> LastSeriesId(Transaction& transaction,
                                     int64_t project_id) {
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query("SELECT id FROM series WHERE project_id = "
                                     "$1 ORDER BY id DESC LIMIT 1",
                                     {project_id}));
  return rows.empty() ? 0 : rows.at(0, 0).Integer();
}

absl::StatusOr<std::vector<StoredSeries>> ListSeriesAfter(
    Transaction& transaction, int64_t project_id, int64_t id, int limit) {
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(R"(
      SELECT id, environment, suite, benchmark, parameters, metric, unit, auxiliary
      FROM series WHERE project_id = $1 AND id > $2 ORDER BY id LIMIT $3)",
                                                      {project_id, id, limit}));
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
    series.set_auxiliary(rows.at(row, 7).Boolean());
  }
  return found;
}

}  // namespace benchwatch::storage
