#include "storage/commits.h"

#include <map>
#include <set>

#include "core/model/commit_graph.h"
#include "core/model/times.h"

namespace benchwatch::storage {

namespace {

// A pull request may come from anyone's fork, so it only fills in blanks.
v1::Commit OnlyBlanksOf(const v1::Commit& known, v1::Commit claim) {
  if (!known.parents().empty()) claim.clear_parents();
  if (known.has_time()) claim.clear_time();
  if (!known.subject().empty()) claim.clear_subject();
  claim.clear_tags();
  return claim;
}

}  // namespace

absl::Status MergeAncestries(Transaction& transaction, int64_t project_id,
                             absl::Span<const v1::Run* const> runs) {
  std::map<std::string, v1::Commit> commits;
  std::vector<Value> revisions;
  for (const v1::Run* run : runs) {
    for (const v1::Commit& commit : run->ancestry()) {
      const auto [entry, added] = commits.try_emplace(commit.revision());
      if (!added) continue;
      entry->second.set_revision(commit.revision());
      revisions.emplace_back(commit.revision());
    }
  }
  if (commits.empty()) return absl::OkStatus();

  RETURN_IF_ERROR(transaction.Hold(Lock::kCommits, project_id));
  ASSIGN_OR_RETURN(const std::vector<v1::Commit> stored,
                   FindCommits(transaction, project_id, revisions));
  for (const v1::Commit& known : stored) commits[known.revision()] = known;
  std::set<std::string> changed;
  for (const v1::Run* run : runs) {
    for (const v1::Commit& update : run->ancestry()) {
      v1::Commit& known = commits[update.revision()];
      if (model::MergeCommit(
              run->has_pull_request() ? OnlyBlanksOf(known, update) : update,
              &known)) {
        changed.insert(update.revision());
      }
    }
  }
  Batch batch;
  for (const std::string& revision : changed) {
    const v1::Commit& commit = commits[revision];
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
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.QueryBinary(
                       "SELECT body FROM commits"
                       " WHERE project_id = $1 AND revision = ANY($2::text[])",
                       {project_id, revisions}));
  return rows.Messages<v1::Commit>(0);
}

absl::StatusOr<std::vector<v1::Commit>> AllCommits(Transaction& transaction,
                                                   int64_t project_id) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.QueryBinary("SELECT body FROM commits WHERE project_id = $1",
                              {project_id}));
  return rows.Messages<v1::Commit>(0);
}

}  // namespace benchwatch::storage
