// A project's whole commit order. Reading it costs as much as the history is
// long; storage/line_reader.h answers most questions without it.
#ifndef STORAGE_LEDGER_H_
#define STORAGE_LEDGER_H_

#include "absl/status/statusor.h"
#include "core/model/commit_graph.h"
#include "core/model/history.h"
#include "storage/database.h"
#include "storage/projects.h"

namespace benchwatch::storage {

// All that commit order and timelines are derived from.
struct Ledger {
  // Those that enter history, as ListRunOutlines gives them.
  model::Runs runs;
  model::CommitGraph graph;
};

absl::StatusOr<Ledger> LoadLedger(Transaction& transaction,
                                  const Project& project);

}  // namespace benchwatch::storage

#endif  // STORAGE_LEDGER_H_
