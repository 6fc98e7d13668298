// A folder of saved runs, as a store whose cost hardly grows with the folder.
#ifndef CLIENTS_CLI_FILES_FOLDER_STORE_H_
#define CLIENTS_CLI_FILES_FOLDER_STORE_H_

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/folder_index.pb.h"
#include "clients/cli/terminal/console.h"
#include "core/query/run_store.h"

namespace benchwatch::cli {

// It reads only the files whose numbers are asked for. A run's id is its row
// plus one. Not thread-safe.
class FolderStore final : public query::RunStore {
 public:
  // `console` must outlive it.
  static absl::StatusOr<std::unique_ptr<FolderStore>> Open(
      const std::string& folder, v1::Policy policy, Console& console);

  const query::Index& index() const override { return *index_; }
  absl::StatusOr<v1::Run> LoadRun(int row) override;
  absl::StatusOr<query::RunProfiles> LoadProfiles(int row) override;
  absl::StatusOr<std::vector<v1::Commit>> LoadAncestry(int row) override;
  absl::StatusOr<std::vector<query::SeriesObservations>> LoadObservations(
      const model::Timeline& timeline, const query::IdSet& series,
      int sampled_commits) override;

 private:
  // Where the run of a row is.
  struct Place {
    const v1::IndexedFile* file;
    int run;
  };

  FolderStore(std::string folder, Console& console)
      : folder_(std::move(folder)), console_(console) {}

  void MakeIndex(v1::Policy policy);
  query::IdSet ClaimsOf(int row) const;
  absl::StatusOr<const v1::Run*> ReadRun(int row);

  const std::string folder_;
  Console& console_;
  v1::FolderIndex contents_;
  std::vector<Place> places_;
  std::deque<query::StoredSeries> series_;
  std::deque<query::IdSet> series_sets_;
  std::optional<query::Index> index_;
  // The runs of the files that have been read, by path.
  std::map<std::string, model::Runs> read_;
};

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_FILES_FOLDER_STORE_H_
