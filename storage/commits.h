// The table `commits`.
#ifndef STORAGE_COMMITS_H_
#define STORAGE_COMMITS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "benchwatch/v1/run.pb.h"
#include "storage/database.h"
#include "storage/uploader.h"

namespace benchwatch::storage {

// Adds what the runs' ancestries know to what is stored. It locks the project's
// commits, so call it late in a transaction. True if it told more of a commit
// that was known or named before, which can change any branch's history.
absl::StatusOr<bool> MergeAncestries(Transaction& transaction,
                                     int64_t project_id,
                                     absl::Span<const v1::Run* const> runs,
                                     const Uploader& uploader = {});

// Those of `revisions` that are known, in any order.
absl::StatusOr<std::vector<v1::Commit>> FindCommits(
    Transaction& transaction, int64_t project_id,
    const std::vector<Value>& revisions);

// Whether a run, or a commit as its parent, has named that very revision.
absl::StatusOr<bool> IsCommitNamed(Transaction& transaction, int64_t project_id,
                                   const std::string& revision);

absl::StatusOr<std::vector<v1::Commit>> AllCommits(Transaction& transaction,
                                                   int64_t project_id);

}  // namespace benchwatch::storage

#endif  // STORAGE_COMMITS_H_
