#include "core/model/packed_runs.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/model/ancestry.h"
#include "core/model/series.h"

namespace benchwatch::model {
namespace {

bool IsLoneValue(const Observation& observation) {
  return observation.status == v1::STATUS_OK && observation.value &&
         observation.failed_trials == 0 && observation.trials.empty();
}

// Whether the ancestry says no more than that the run's commit exists.
bool HasBareAncestry(const v1::Run& run) {
  return std::ranges::all_of(run.ancestry(), [&](const v1::Commit& commit) {
    return commit.revision() == run.commit() && commit.parents().empty() &&
           !commit.has_time() && commit.subject().empty() &&
           commit.tags().empty();
  });
}

}  // namespace

void PackedRuns::Packer::Add(v1::Run& run) {
  Row row{.commit = run.commit()};
  row.cells.reserve(run.measurements_size());
  for (const v1::Measurement& measurement : run.measurements()) {
    Observation seen = Observe(measurement, /*with_samples=*/false);
    Cell cell{ShareSeries(measurement, row.cells.size()),
              seen.value.value_or(0), nullptr};
    if (!IsLoneValue(seen)) {
      cell.whole = std::make_unique<Observation>(std::move(seen));
    }
    row.cells.push_back(std::move(cell));
  }
  if (HasBareAncestry(run)) run.clear_ancestry();
  run.clear_commit();
  run.clear_measurements();
  row.header = ShareHeader(run);
  into_.rows_.push_back(std::move(row));
}

const v1::Measurement* PackedRuns::Packer::ShareSeries(
    const v1::Measurement& measurement, size_t place) {
  // Runs mostly list the same series in the same order, which saves a key.
  if (!into_.rows_.empty() && place < into_.rows_.back().cells.size()) {
    const v1::Measurement* above = into_.rows_.back().cells[place].series;
    if (IsSamePlainSeries(measurement, *above) &&
        measurement.direction() == above->direction() &&
        measurement.auxiliary() == above->auxiliary()) {
      return above;
    }
  }
  const v1::Measurement*& shared = series_[absl::StrCat(
      measurement.direction(), measurement.auxiliary() ? "+" : " ",
      SeriesKey(measurement))];
  if (shared == nullptr) {
    into_.series_.push_back(std::make_unique<v1::Measurement>());
    CopySeriesFields(measurement, into_.series_.back().get());
    shared = into_.series_.back().get();
  }
  return shared;
}

const v1::Run* PackedRuns::Packer::ShareHeader(const v1::Run& header) {
  const v1::Run*& shared = headers_[header.SerializeAsString()];
  if (shared == nullptr) shared = &(*into_.headers_.Add() = header);
  return shared;
}

void PackedRuns::ForEachObservation(int row, ObservationSink sink) const {
  for (const Cell& cell : rows_[row].cells) {
    sink(*cell.series,
         cell.whole ? *cell.whole : Observation{.value = cell.value});
  }
}

void PackedRuns::Append(PackedRuns later) {
  if (rows_.empty()) {
    rows_.swap(later.rows_);
  } else {
    std::ranges::move(later.rows_, std::back_inserter(rows_));
  }
  std::ranges::move(later.series_, std::back_inserter(series_));
  std::vector<v1::Run*> headers(later.headers_.size());
  later.headers_.ExtractSubrange(0, later.headers_.size(), headers.data());
  for (v1::Run* moved : headers) headers_.AddAllocated(moved);
}

const v1::Commit& PackedRuns::KnownCommit(int row) const {
  for (const v1::Commit& known : header(row).ancestry()) {
    if (known.revision() == commit(row)) return known;
  }
  return v1::Commit::default_instance();
}

void PackedRuns::InferParentsFromRows() {
  ChainRows(
      size(),
      [this](int row) { return RowKey(header(row).branch(), commit(row)); },
      [this](int row, std::optional<int> previous) {
        if (previous &&
            OnlyRowsOrder(KnownCommit(*previous), KnownCommit(row))) {
          rows_[row].parent_distance = row - *previous;
        }
      });
}

void PackedRuns::AddTo(CommitGraph& graph) const {
  graph.Reserve(rows_.size());
  v1::Commit inferred;
  inferred.set_parents_inferred(true);
  std::string& parent = *inferred.add_parents();
  for (int row = 0; row < size(); ++row) {
    graph.AddRun(header(row), commit(row));
    if (rows_[row].parent_distance == 0) continue;
    inferred.set_revision(commit(row));
    parent = commit(row - rows_[row].parent_distance);
    graph.AddCommit(inferred);
  }
}

std::vector<Timeline> PackedRuns::MakeTimelines(const Line& line) const {
  return model::MakeTimelines(line, size(), [this](int row) {
    return RunOfCommit{&header(row), commit(row)};
  });
}

History PackedRuns::HistoryFromRuns(Timeline timeline) const {
  return GatherHistory(std::move(timeline),
                       [this](const TimelineRun& entry, ObservationSink sink) {
                         ForEachObservation(entry.row, sink);
                       });
}

}  // namespace benchwatch::model
