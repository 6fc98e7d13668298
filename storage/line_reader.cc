#include "storage/line_reader.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/time/time.h"
#include "core/model/times.h"
#include "storage/commits.h"
#include "storage/ledger.h"
#include "storage/saved_lines.h"

namespace benchwatch::storage {
namespace {

// How much of a saved line is left below a gap with `above` on top of it.
absl::StatusOr<int> CountBelowGap(Transaction& transaction,
                                  const Branch& branch, const SavedLine& saved,
                                  const std::vector<v1::Commit>& above) {
  absl::Time oldest = absl::InfiniteFuture();
  for (const v1::Commit& commit : above) {
    if (!commit.has_time()) continue;
    oldest = std::min(oldest, model::FromProto(commit.time()));
  }
  if (oldest == absl::InfiniteFuture()) return saved.commit_count;
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query(R"(
      SELECT position + 1 FROM branch_commits
      WHERE project_id = $1 AND branch = $2 AND sort_time <= $3
      ORDER BY position DESC LIMIT 1)",
                                     {branch.project_id, branch.name, oldest}));
  return rows.empty() ? 0 : static_cast<int>(rows.at(0, 0).Integer());
}

// Follows first parents from `revision` to the saved line of `branch` or of the
// default branch. Nothing if only the ledger can tell.
absl::StatusOr<std::optional<LazyLine>> JoinSavedLine(
    Transaction& transaction, const Project& project,
    const std::string& revision, const std::string& branch) {
  // Each is a query. This also ends a cycle.
  constexpr int kMostSteps = 250;
  ASSIGN_OR_RETURN(const std::optional<SavedLine> trunk,
                   FindSavedLine(transaction, project, project.default_branch));
  ASSIGN_OR_RETURN(const std::optional<SavedLine> own,
                   FindSavedLine(transaction, project, branch));
  if (!trunk || !trunk->current || (own && !own->current)) return std::nullopt;
  std::vector<v1::Commit> above;
  for (std::string next = revision; std::ssize(above) < kMostSteps;) {
    ASSIGN_OR_RETURN(const Rows rows,
                     transaction.QueryBinary(
                         R"(
        SELECT body, position, branch FROM commits LEFT JOIN branch_commits
          USING (project_id, revision)
        WHERE project_id = $1 AND revision = $2
        ORDER BY branch = $3 DESC, branch = $4 DESC LIMIT 1)",
                         {project.id, next, branch, project.default_branch}));
    if (!rows.empty()) {
      v1::Commit& commit = *above.emplace(above.begin());
      RETURN_IF_ERROR(rows.at(0, 0).ParseInto(&commit));
      commit.set_revision(next);
      const std::string on = rows.at(0, 2).Text();
      if (on == branch || on == project.default_branch) {
        return LazyLine(transaction, {project.id, on},
                        static_cast<int>(rows.at(0, 1).Integer()),
                        std::move(above),
                        (own && on == branch ? *own : *trunk).approximate);
      }
      if (commit.parents_inferred()) break;
      if (!commit.parents().empty()) {
        next = commit.parents(0);
        continue;
      }
    }
    if (!own) break;
    const Branch below{project.id, branch};
    ASSIGN_OR_RETURN(const int count,
                     CountBelowGap(transaction, below, *own, above));
    return LazyLine(transaction, below, count, std::move(above), count > 0);
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<const model::CommitGraph*> LineReader::Graph() {
  if (!graph_) {
    ASSIGN_OR_RETURN(Ledger ledger, LoadLedger(transaction_, project_));
    graph_ = std::move(ledger.graph);
  }
  return &*graph_;
}

LazyLine LineReader::Whole(const model::Line& line) {
  return {transaction_, {project_.id}, 0, line.commits(), line.approximate()};
}

absl::StatusOr<std::string> LineReader::Resolve(const std::string& name) {
  ASSIGN_OR_RETURN(const bool is_revision,
                   IsCommitNamed(transaction_, project_.id, name));
  if (is_revision) return name;
  ASSIGN_OR_RETURN(const model::CommitGraph* graph, Graph());
  return graph->Resolve(name);
}

absl::StatusOr<std::string> LineReader::ResolveOrKeep(const std::string& name) {
  absl::StatusOr<std::string> revision = Resolve(name);
  // Without a graph, it was the database that failed.
  return graph_ ? revision.value_or(name) : std::move(revision);
}

absl::StatusOr<LazyLine> LineReader::BranchLine(const std::string& branch) {
  const std::string name = project_.BranchOrDefault(branch);
  ASSIGN_OR_RETURN(const std::optional<SavedLine> saved,
                   FindSavedLine(transaction_, project_, name));
  if (saved && saved->current) {
    return LazyLine(transaction_, {project_.id, name}, saved->commit_count, {},
                    saved->approximate);
  }
  ASSIGN_OR_RETURN(const model::CommitGraph* graph, Graph());
  return Whole(graph->BranchLine(name));
}

absl::StatusOr<LazyLine> LineReader::LineTo(const std::string& revision,
                                            const std::string& branch) {
  ASSIGN_OR_RETURN(std::optional<LazyLine> line,
                   JoinSavedLine(transaction_, project_, revision,
                                 project_.BranchOrDefault(branch)));
  if (line) return *std::move(line);
  ASSIGN_OR_RETURN(const model::CommitGraph* graph, Graph());
  return Whole(graph->LineTo(revision, branch));
}

}  // namespace benchwatch::storage
