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
         observation.failed_trials == 0 && observation.trials.empty() &&
         observation.samples.empty();
}

// Whether both describe the same series alike.
bool IsSameColumn(const v1::Measurement& a, const v1::Measurement& b) {
  const auto is_in_b = [&b](const auto& parameter) {
    const auto found = b.parameters().find(parameter.first);
    return found != b.parameters().end() && found->second == parameter.second;
  };
  return a.benchmark() == b.benchmark() && a.metric() == b.metric() &&
         a.suite() == b.suite() && a.unit() == b.unit() &&
         a.direction() == b.direction() && a.auxiliary() == b.auxiliary() &&
         a.parameters().size() == b.parameters().size() &&
         std::all_of(a.parameters().begin(), a.parameters().end(), is_in_b);
}

// Whether the ancestry says no more than that the run's commit exists.
bool HasBareAncestry(const v1::Run& run) {
  return std::ranges::all_of(run.ancestry(), [&](const v1::Commit& commit) {
    return commit.revision() == run.commit() && commit.parents().empty() &&
           !commit.has_time() && commit.subject().empty() &&
           commit.author().empty() && commit.tags().empty();
  });
}

}  // namespace

Observation PackedRuns::Cell::Unpack() const {
  if (whole) return *whole;
  return {.direction = column->series.direction(),
          .auxiliary = column->series.auxiliary(),
          .value = value};
}

void PackedRuns::Packer::Add(v1::Run& run) {
  Row& row = AddRow(run, /*with_samples=*/false);
  if (HasBareAncestry(run)) run.clear_ancestry();
  run.clear_commit();
  run.clear_measurements();
  row.header = ShareHeader(run);
}

void PackedRuns::Packer::AddWhole(const v1::Run& run) {
  AddRow(run, /*with_samples=*/true).header = &run;
}

PackedRuns::Row& PackedRuns::Packer::AddRow(const v1::Run& run,
                                            bool with_samples) {
  Row row{.commit = run.commit()};
  row.cells.reserve(run.measurements_size());
  for (const v1::Measurement& measurement : run.measurements()) {
    Observation seen = Observe(measurement, with_samples);
    Cell cell{ShareColumn(run.environment(), measurement, row.cells.size()),
              seen.value.value_or(0), nullptr};
    if (!IsLoneValue(seen)) {
      cell.whole = std::make_unique<Observation>(std::move(seen));
    }
    row.cells.push_back(std::move(cell));
  }
  return into_.rows_.emplace_back(std::move(row));
}

const PackedRuns::Column* PackedRuns::Packer::ShareColumn(
    const std::string& environment, const v1::Measurement& measurement,
    size_t place) {
  // Runs mostly list the same series in the same order, which saves a key.
  if (!into_.rows_.empty() && place < into_.rows_.back().cells.size()) {
    const Column* above = into_.rows_.back().cells[place].column;
    if (IsSameColumn(measurement, above->series) &&
        environment == above->environment) {
      return above;
    }
  }
  const Column*& shared = columns_[absl::StrCat(
      measurement.direction(), measurement.auxiliary() ? "+" : " ", environment,
      absl::string_view("\0", 1), SeriesKey(measurement))];
  if (shared == nullptr) {
    auto column = std::make_unique<Column>();
    CopySeriesFields(measurement, &column->series);
    column->environment = environment;
    column->index = static_cast<int>(into_.columns_.size());
    shared = into_.columns_.emplace_back(std::move(column)).get();
  }
  return shared;
}

const v1::Run* PackedRuns::Packer::ShareHeader(const v1::Run& header) {
  const v1::Run*& shared = headers_[header.SerializeAsString()];
  if (shared == nullptr) shared = &(*into_.headers_.Add() = header);
  return shared;
}

void PackedRuns::Append(PackedRuns later) {
  if (rows_.empty()) {
    rows_.swap(later.rows_);
  } else {
    std::ranges::move(later.rows_, std::back_inserter(rows_));
  }
  for (std::unique_ptr<Column>& column : later.columns_) {
    column->index = static_cast<int>(columns_.size());
    columns_.push_back(std::move(column));
  }
  std::vector<v1::Run*> headers(later.headers_.size());
  later.headers_.ExtractSubrange(0, later.headers_.size(), headers.data());
  for (v1::Run* moved : headers) headers_.AddAllocated(moved);
}

const v1::Commit& PackedRuns::KnownCommit(int row) const {
  for (const v1::Commit& known : rows_[row].header->ancestry()) {
    if (known.revision() == rows_[row].commit) return known;
  }
  return v1::Commit::default_instance();
}

void PackedRuns::InferParentsFromRows() {
  ChainRows(
      static_cast<int>(rows_.size()),
      [this](int row) {
        return RowKey(rows_[row].header->branch(), rows_[row].commit);
      },
      [this](int row, std::optional<int> previous) {
        if (previous &&
            OnlyRowsOrder(KnownCommit(*previous), KnownCommit(row))) {
          rows_[row].parent_distance = row - *previous;
        }
      });
}

}  // namespace benchwatch::model
