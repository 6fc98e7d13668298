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
#include "core/model/commit_graph.h"
#include "core/model/history.h"

namespace benchwatch::model {

// What the search for changes needs of runs. Each is a row: a commit, the
// observations, and a header that it shares with the rows that are like it.
class PackedRuns {
 public:
  class Packer;

  int size() const { return static_cast<int>(rows_.size()); }
  const std::string& commit(int row) const { return rows_[row].commit; }
  // The run without its commit and measurements.
  const v1::Run& header(int row) const { return *rows_[row].header; }
  // Each row's header is among these.
  const Runs& headers() const { return headers_; }
  void ForEachObservation(int row, ObservationSink sink) const;

  void Append(PackedRuns later);

  // These do what their namesakes do with whole runs.
  void InferParentsFromRows();
  void AddTo(CommitGraph& graph) const;
  std::vector<Timeline> MakeTimelines(const Line& line) const;
  // `timeline` is one of MakeTimelines, or a slice of one.
  History HistoryFromRuns(Timeline timeline) const;

 private:
  struct Cell {
    // Without numbers.
    const v1::Measurement* series;
    double value;
    // Null if the value of one good trial is all that there is to know.
    std::unique_ptr<Observation> whole;
  };

  struct Row {
    std::string commit;
    const v1::Run* header = nullptr;
    // How many rows earlier its inferred parent is; 0 if it has none.
    int parent_distance = 0;
    std::vector<Cell> cells;
  };

  const v1::Commit& KnownCommit(int row) const;

  std::deque<Row> rows_;
  Runs headers_;
  std::vector<std::unique_ptr<v1::Measurement>> series_;
};

// Adds rows, and remembers what they can share.
class PackedRuns::Packer {
 public:
  explicit Packer(PackedRuns& into) : into_(into) {}

  // Takes apart `run`, which must be normalised.
  void Add(v1::Run& run);

 private:
  const v1::Measurement* ShareSeries(const v1::Measurement& measurement,
                                     size_t place);
  const v1::Run* ShareHeader(const v1::Run& header);

  PackedRuns& into_;
  absl::flat_hash_map<std::string, const v1::Measurement*> series_;
  absl::flat_hash_map<std::string, const v1::Run*> headers_;
};

}  // namespace benchwatch::model

#endif  // CORE_MODEL_PACKED_RUNS_H_
