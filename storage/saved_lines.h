// The table `branch_commits`: the lines of tracked branches, as analysis last
// derived them.
#ifndef STORAGE_SAVED_LINES_H_
#define STORAGE_SAVED_LINES_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/model/commit_graph.h"
#include "core/model/history.h"
#include "storage/database.h"
#include "storage/projects.h"

namespace benchwatch::storage {

// `line` and `timelines` are the branch's in `graph`, which must have been read
// after `project`. Only the parts that differ are written.
absl::Status SaveLine(Transaction& transaction, const Project& project,
                      const std::string& branch,
                      const model::CommitGraph& graph, const model::Line& line,
                      absl::Span<const model::Timeline> timelines);

struct SavedLine {
  int commit_count = 0;
  bool approximate = false;
  // False if a change of settings, or a run that awaits analysis, may have made
  // it differ from what the ledger would give.
  bool current = false;
};

// Nothing for a branch that analysis does not track, or not yet.
absl::StatusOr<std::optional<SavedLine>> FindSavedLine(
    Transaction& transaction, const Project& project,
    const std::string& branch);

}  // namespace benchwatch::storage

#endif  // STORAGE_SAVED_LINES_H_
