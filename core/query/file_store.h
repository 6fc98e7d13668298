// Runs that were read from files, as a store.
#ifndef CORE_QUERY_FILE_STORE_H_
#define CORE_QUERY_FILE_STORE_H_

#include <cstdint>
#include <deque>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/model/packed_runs.h"
#include "core/query/run_store.h"

namespace benchwatch::query {

// Thread-safe. A run counts once, however many files hold it.
class FileStore final : public RunStore {
 public:
  // `runs` must be normalised, and outlive this. Those from `first_outside` on
  // enter no history, whatever they say.
  explicit FileStore(const model::Runs& runs, v1::Policy policy = {},
                     int first_outside = std::numeric_limits<int>::max());
  // For a long history. Its runs have lost their samples and measurements.
  FileStore(model::PackedRuns runs, v1::Policy policy);

  const Index& index() const override { return *index_; }
  absl::StatusOr<v1::Run> LoadRun(int row) override;
  absl::StatusOr<std::vector<v1::Commit>> LoadAncestry(int row) override;
  absl::StatusOr<std::vector<SeriesObservations>> LoadObservations(
      const model::Timeline& timeline, const IdSet& series,
      int sampled_commits) override;

 private:
  Catalog NumberSeries();
  const IdSet* ShareSeriesSet(const model::PackedRuns::Row& row);
  void MakeIndex(v1::Policy policy, int first_outside);

  model::PackedRuns packed_;
  // The packed row behind each of the index's.
  std::vector<const model::PackedRuns::Row*> rows_;
  std::vector<int64_t> id_of_column_;
  std::deque<StoredSeries> series_;
  std::deque<IdSet> series_sets_;
  std::optional<Index> index_;
};

}  // namespace benchwatch::query

#endif  // CORE_QUERY_FILE_STORE_H_
