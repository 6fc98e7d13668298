#include "storage/commits.h"

#include <map>
#include <optional>

#include "core/model/commit_graph.h"
#include "core/model/times.h"

namespace benchwatch::storage {

absl::Status MergeAncestries(Transaction& transaction, int64_t project_id,
                             absl::Span<const v1::Run* const> runs) {
  std::map<std::string, v1::Commit> updates;
  std::vector<Value> revisions;
  for (const v1::Run* run : runs) {
    for (const v1::Commit& commit : run->ancestry()) {
      const auto [update, added] = updates.try_emplace(commit.revision());
      if (added) revisions.emplace_back(commit.revision());
      update->second.set_revision(commit.revision());
      model::MergeCommit(commit, &update->second);
    }
  }
  if (updates.empty()) return absl::OkStatus();

  RETURN_IF_ERROR(transaction.Hold(Lock::kCommits, project_id));
  ASSIGN_OR_RETURN(std::vector<v1::Commit> stored,
                   FindCommits(transaction, project_id, revisions));
  for (v1::Commit& known : stored) {
    const auto update = updates.find(known.revision());
    if (model::MergeCommit(update->second, &known)) {
      update->second = known;
    } else {
      updates.erase(update);
    }
  }
  Batch batch;
  for (const auto& [revision, commit] : updates) {
    batch.Add({revision,
               commit.has_time() ? model::FromProto(commit.time()) : Value(),
               commit});
  }
  if (batch.empty()) return absl::OkStatus();
  return transaction.Execute(R"(
      INSERT INTO commits (project_id, revision, commit_time, body)
      SELECT $1, * FROM unnest($2::text[], $3::timestamptz[], $4::bytea[])
      ON CONFLICT (project_id, revision) DO UPDATE
      SET commit_time = excluded.commit_time, body = excluded.body)",
                             batch.After({project_id}));
}

absl::StatusOr<std::vector<v1::Commit>> FindCommits(
    Transaction& transaction, int64_t project_id,
    const std::vector<Value>& revisions) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query("SELECT body FROM commits"
                        " WHERE project_id = $1 AND revision = ANY($2::text[])",
                        {project_id, revisions}));
  return rows.Messages<v1::Commit>(0);
}

absl::StatusOr<std::vector<v1::Commit>> AllCommits(Transaction& transaction,
                                                   int64_t project_id) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query("SELECT body FROM commits WHERE project_id = $1",
                        {project_id}));
  return rows.Messages<v1::Commit>(0);
}

}  // namespace benchwatch::storage
