// Commit order, as model::CommitGraph gives it, at a cost that does not grow
// with the history wherever a saved line can answer.
#ifndef STORAGE_LINE_READER_H_
#define STORAGE_LINE_READER_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "core/model/commit_graph.h"
#include "storage/database.h"
#include "storage/lazy_line.h"
#include "storage/projects.h"

namespace benchwatch::storage {

// For a transaction that sees one snapshot. Both arguments must outlive it, and
// the transaction its lines. An empty branch means the default one.
class LineReader {
 public:
  LineReader(Transaction& transaction, const Project& project)
      : transaction_(transaction), project_(project) {}

  absl::StatusOr<std::string> Resolve(const std::string& name);
  // The same, but what cannot be resolved stays as it is.
  absl::StatusOr<std::string> ResolveOrKeep(const std::string& name);

  absl::StatusOr<LazyLine> BranchLine(const std::string& branch);
  absl::StatusOr<LazyLine> LineTo(const std::string& revision,
                                  const std::string& branch);

  // Whether an answer so far took the whole ledger.
  bool read_ledger() const { return graph_.has_value(); }

 private:
  absl::StatusOr<const model::CommitGraph*> Graph();
  LazyLine Whole(const model::Line& line);

  Transaction& transaction_;
  const Project& project_;
  std::optional<model::CommitGraph> graph_;
};

}  // namespace benchwatch::storage

#endif  // STORAGE_LINE_READER_H_
