#include "storage/ledger.h"

#include <vector>

#include "storage/commits.h"
#include "storage/runs.h"

namespace benchwatch::storage {

absl::StatusOr<Ledger> LoadLedger(Transaction& transaction,
                                  const Project& project) {
  Ledger ledger{.graph = model::CommitGraph(project.default_branch)};
  // Runs first: the commits, read later, then include all of theirs.
  ASSIGN_OR_RETURN(ledger.runs, ListRunOutlines(transaction, project.id,
                                                {.enters_history = true}));
  ASSIGN_OR_RETURN(const std::vector<v1::Commit> commits,
                   AllCommits(transaction, project.id));
  ledger.graph.Reserve(commits.size());
  for (const v1::Commit& commit : commits) ledger.graph.AddCommit(commit);
  for (const v1::Run& run : ledger.runs) ledger.graph.AddRun(run);
  return ledger;
}

}  // namespace benchwatch::storage
