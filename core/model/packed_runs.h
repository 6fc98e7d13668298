// A long history in a fraction of the memory that its messages would take.
#ifndef CORE_MODEL_PACKED_RUNS_H_
#define CORE_MODEL_PACKED_RUNS_H_

#include <cstddef>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "benchwatch/v1/run.pb.h"
#include "core/model/history.h"

namespace benchwatch::model {

// What analysis needs of runs. Each is a row: a commit, the observations, and a
// header that it shares with the rows that are like it.
class PackedRuns {
 public:
  class Packer;

  // A series, as some runs describe it. Several columns may have one key.
  struct Column {
    // Without numbers.
    v1::Measurement series;
    std::string environment;
    // Its place in columns().
    int index = 0;
  };

  struct Cell {
    Observation Unpack() const;

    const Column* column;
    double value;
    // Null if the value of one good trial is all that there is to know.
    std::unique_ptr<Observation> whole;
  };

  struct Row {
    std::string commit;
    // The run, perhaps without its commit and measurements.
    const v1::Run* header = nullptr;
    // How many rows earlier its inferred parent is; 0 if it has none.
    int parent_distance = 0;
    // In the order of the run's measurements.
    std::vector<Cell> cells;
  };

  const std::deque<Row>& rows() const { return rows_; }
  const std::vector<std::unique_ptr<Column>>& columns() const {
    return columns_;
  }

  void Append(PackedRuns later);
  // Like InferParentsFromRows in ancestry.h, for packed rows.
  void InferParentsFromRows();

 private:
  const v1::Commit& KnownCommit(int row) const;

  std::deque<Row> rows_;
  Runs headers_;
  std::vector<std::unique_ptr<Column>> columns_;
};

// Adds rows of normalised runs, and remembers what they can share.
class PackedRuns::Packer {
 public:
  explicit Packer(PackedRuns& into) : into_(into) {}

  // Takes `run` apart, and drops its samples.
  void Add(v1::Run& run);
  // Makes `run`, which must outlive the rows, its own header.
  void AddWhole(const v1::Run& run);

 private:
  Row& AddRow(const v1::Run& run, bool with_samples);
  const Column* ShareColumn(const std::string& environment,
                            const v1::Measurement& measurement, size_t place);
  const v1::Run* ShareHeader(const v1::Run& header);

  PackedRuns& into_;
  absl::flat_hash_map<std::string, const Column*> columns_;
  absl::flat_hash_map<std::string, const v1::Run*> headers_;
};

}  // namespace benchwatch::model

#endif  // CORE_MODEL_PACKED_RUNS_H_
