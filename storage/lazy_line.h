// A line of commits, of which only what is asked for gets read.
#ifndef STORAGE_LAZY_LINE_H_
#define STORAGE_LAZY_LINE_H_

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "benchwatch/v1/run.pb.h"
#include "core/model/commit_graph.h"
#include "core/model/history.h"
#include "storage/analyses.h"
#include "storage/database.h"

namespace benchwatch::storage {

// What an environment measured at the end of a line.
struct Stretch {
  // Only the timeline's commits, perhaps with no more than their times.
  model::Line line;
  model::Runs runs;
  // Points into `runs`, also after those have been moved.
  model::Timeline timeline;
};

// The transaction must outlive it.
class LazyLine {
 public:
  // The oldest `saved_count` commits of the branch's saved line, then `newer`.
  LazyLine(Transaction& transaction, Branch branch, int saved_count,
           std::vector<v1::Commit> newer, bool approximate);

  int size() const { return saved_count_ + static_cast<int>(newer_.size()); }
  bool approximate() const { return approximate_; }

  // Leaves only the ancestors of `revision`, if the line was made to end there.
  void EndBefore(const std::string& revision);

  // Those of `revisions` that are on the line.
  absl::StatusOr<absl::flat_hash_set<std::string>> Among(
      const std::vector<std::string>& revisions) const;

  // `revision` and all that follows. Empty if it is not on the line.
  absl::StatusOr<model::Line> Since(const std::string& revision) const;

  // The newest `count` commits that `environment` measured. Their runs are as
  // ListRuns gives them, or with `outlines` as ListRunOutlines does.
  absl::StatusOr<Stretch> Measured(const std::string& environment, int count,
                                   bool outlines) const;

 private:
  // The saved commits that `clauses` choose, which have parameters from $4 on.
  // Unless they are to be `whole`, they have only their revisions and times.
  absl::StatusOr<std::vector<v1::Commit>> ReadSaved(
      bool whole, absl::string_view clauses,
      std::initializer_list<Value> more) const;

  Transaction* transaction_;
  Branch branch_;
  int saved_count_;
  std::vector<v1::Commit> newer_;
  bool approximate_;
};

}  // namespace benchwatch::storage

#endif  // STORAGE_LAZY_LINE_H_
