#include "storage/commits.h"

#include <map>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "core/model/ancestry.h"
#include "core/model/text.h"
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

// Naming one parent of a merge contradicts nothing.
bool DisputesParents(const v1::Commit& claim, const v1::Commit& known) {
  const auto has_real = [](const v1::Commit& commit) {
    return !commit.parents().empty() && !commit.parents_inferred();
  };
  return has_real(claim) && has_real(known) &&
         !absl::c_linear_search(known.parents(), claim.parents(0)) &&
         !absl::c_linear_search(claim.parents(), known.parents(0));
}

// Clears the parents of the side that loses, and says which that was. The newer
// word stands, so that the next run mends a mistake. But a bare `--parent`,
// which has no time, does not overrule what git has told.
std::string SettleParents(bool may_overrule, v1::Commit& claim,
                          v1::Commit& known) {
  const bool overrules =
      may_overrule && (claim.has_time() || !known.has_time());
  std::string warning =
      absl::StrCat("this run gives the commit ", model::Quote(claim.revision()),
                   " the parent ", model::Quote(claim.parents(0)), ", which ",
                   overrules ? "replaces" : "does not replace",
                   " its known parent ", model::Quote(known.parents(0)));
  (overrules ? known : claim).clear_parents();
  return warning;
}

struct MergedCommit {
  v1::Commit commit;
  bool has_row = false;
  bool changed = false;
};

// By revision.
using MergedCommits = std::map<std::string, MergedCommit>;

// What is stored of all that the runs name.
absl::StatusOr<MergedCommits> LoadNamedCommits(
    Transaction& transaction, int64_t project_id,
    absl::Span<const v1::Run* const> runs) {
  MergedCommits commits;
  std::vector<Value> revisions;
  const auto name = [&](const std::string& revision) {
    if (revision.empty()) return;
    const auto [entry, added] = commits.try_emplace(revision);
    if (!added) return;
    entry->second.commit.set_revision(revision);
    revisions.emplace_back(revision);
  };
  for (const v1::Run* run : runs) {
    if (!run->has_pull_request()) name(run->commit());
    for (const v1::Commit& commit : run->ancestry()) {
      name(commit.revision());
      for (const std::string& parent : commit.parents()) name(parent);
    }
  }
  if (commits.empty()) return commits;
  RETURN_IF_ERROR(transaction.Hold(Lock::kCommits, project_id));
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.QueryBinary(
                       "SELECT revision, body FROM commits"
                       " WHERE project_id = $1 AND revision = ANY($2::text[])",
                       {project_id, revisions}));
  for (int row = 0; row < rows.size(); ++row) {
    MergedCommit& known = commits[rows.at(row, 0).Text()];
    known.has_row = true;
    if (rows.at(row, 1).is_null()) continue;
    RETURN_IF_ERROR(rows.at(row, 1).ParseInto(&known.commit));
  }
  return commits;
}

absl::Status SaveMergedCommits(Transaction& transaction, int64_t project_id,
                               const MergedCommits& commits) {
  Batch batch;
  for (const auto& [revision, merged] : commits) {
    if (merged.has_row && !merged.changed) continue;
    const v1::Commit& commit = merged.commit;
    batch.Add({revision,
               commit.has_time() ? model::FromProto(commit.time()) : Value(),
               merged.changed ? Value(commit) : Value()});
  }
  if (batch.empty()) return absl::OkStatus();
  return transaction.Execute(R"(
      INSERT INTO commits (project_id, revision, commit_time, body)
      SELECT $1, * FROM unnest($2::text[], $3::timestamptz[], $4::bytea[])
      ON CONFLICT (project_id, revision) DO UPDATE
      SET commit_time = excluded.commit_time, body = excluded.body)",
                             batch.After({project_id}));
}

}  // namespace

absl::StatusOr<bool> MergeAncestries(Transaction& transaction,
                                     int64_t project_id,
                                     absl::Span<const v1::Run* const> runs,
                                     const Uploader& uploader) {
  ASSIGN_OR_RETURN(MergedCommits commits,
                   LoadNamedCommits(transaction, project_id, runs));
  bool revises = false;
  for (const v1::Run* run : runs) {
    bool warned = false;
    for (v1::Commit claim : run->ancestry()) {
      MergedCommit& known = commits[claim.revision()];
      if (run->has_pull_request()) {
        claim = OnlyBlanksOf(known.commit, std::move(claim));
      } else if (DisputesParents(claim, known.commit)) {
        const std::string warning =
            SettleParents(uploader.may_overrule, claim, known.commit);
        if (!std::exchange(warned, true)) uploader.warn(*run, warning);
      }
      if (model::MergeCommit(claim, &known.commit)) {
        known.changed = true;
        revises |= known.has_row;
      }
    }
  }
  RETURN_IF_ERROR(SaveMergedCommits(transaction, project_id, commits));
  return revises;
}

absl::StatusOr<std::vector<v1::Commit>> FindCommits(
    Transaction& transaction, int64_t project_id,
    const std::vector<Value>& revisions) {
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.QueryBinary(
                       "SELECT body FROM commits WHERE project_id = $1"
                       " AND revision = ANY($2::text[]) AND body IS NOT NULL",
                       {project_id, revisions}));
  return rows.Messages<v1::Commit>(0);
}

absl::StatusOr<bool> IsCommitNamed(Transaction& transaction, int64_t project_id,
                                   const std::string& revision) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query(
          "SELECT FROM commits WHERE project_id = $1 AND revision = $2",
          {project_id, revision}));
  return !rows.empty();
}

absl::StatusOr<std::vector<v1::Commit>> AllCommits(Transaction& transaction,
                                                   int64_t project_id) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.QueryBinary("SELECT body FROM commits"
                              " WHERE project_id = $1 AND body IS NOT NULL",
                              {project_id}));
  return rows.Messages<v1::Commit>(0);
}

}  // namespace benchwatch::storage
