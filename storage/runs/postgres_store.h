// A project in PostgreSQL, as a store for core/query.
#ifndef STORAGE_RUNS_POSTGRES_STORE_H_
#define STORAGE_RUNS_POSTGRES_STORE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/query/run_store.h"
#include "storage/database/database.h"
#include "storage/projects/projects.h"
#include "storage/runs/block_cache.h"
#include "storage/runs/encoded_measurements.h"

namespace benchwatch::storage {

// The transaction must outlive it, and must not have written to the project's
// runs. Not thread-safe.
class PostgresStore final : public query::RunStore {
 public:
  static absl::StatusOr<PostgresStore> Open(Transaction& transaction,
                                            const Project& project);

  const query::Index& index() const override { return *index_; }
  absl::StatusOr<model::Runs> LoadHeaders(model::Timeline& timeline) override;
  absl::StatusOr<v1::Run> LoadRun(int row) override;
  absl::StatusOr<query::RunProfiles> LoadProfiles(int row) override;
  absl::StatusOr<std::vector<v1::Commit>> LoadAncestry(int row) override;
  absl::StatusOr<std::vector<query::SeriesObservations>> LoadObservations(
      const model::Timeline& timeline, const query::IdSet& series,
      int sampled_commits) override;
  absl::StatusOr<std::vector<query::PullRequestDecision>> ListDecisions(
      std::optional<int> pull_request) override;
  absl::StatusOr<std::vector<v1::Incident>> ListOpenIncidents(
      const std::string& branch) override;

  // The runs at `rows`, which must all differ, with their measurements apart.
  absl::StatusOr<model::Runs> LoadEncodedRuns(
      absl::Span<const int> rows,
      std::vector<EncodedMeasurements>& measurements);

 private:
  PostgresStore(Transaction& transaction, Project project,
                std::shared_ptr<const query::Index> index)
      : transaction_(transaction),
        project_(std::move(project)),
        index_(std::move(index)) {}

  int64_t IdOf(int row) const { return index_->runs()[row].run->id(); }

  Transaction& transaction_;
  Project project_;
  std::shared_ptr<const query::Index> index_;
  HeldRuns held_;
};

}  // namespace benchwatch::storage

#endif  // STORAGE_RUNS_POSTGRES_STORE_H_
