#include "storage/runs/commit_claims.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "core/model/ancestry.h"
#include "core/model/commit_graph.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/times.h"

namespace benchwatch::storage {
namespace {

// Naming one parent of a merge contradicts nothing.
bool DisputesParents(const v1::Commit& claim, const v1::Commit& known) {
  return model::HasRealParents(claim) && model::HasRealParents(known) &&
         !absl::c_linear_search(known.parents(), claim.parents(0)) &&
         !absl::c_linear_search(claim.parents(), known.parents(0));
}

std::string DescribeDispute(const v1::Commit& claim, const v1::Commit& known) {
  return absl::StrCat(
      "this run gives the commit ", model::Quote(claim.revision()),
      " the parent ", model::Quote(claim.parents(0)),
      ", and an earlier one gave it ", model::Quote(known.parents(0)),
      "; `benchwatch runs exclude` takes back the one that is wrong");
}

// Gives new claims their ids. The project's commits stay locked from Begin on.
class ClaimWriter {
 public:
  ClaimWriter(Transaction& transaction, int64_t project_id)
      : transaction_(transaction), project_id_(project_id) {}

  absl::Status Begin() {
    RETURN_IF_ERROR(transaction_.Hold(Lock::kCommits, project_id_));
    ASSIGN_OR_RETURN(
        const Rows rows,
        transaction_.Query("SELECT id FROM commit_claims WHERE project_id = $1"
                           " ORDER BY id DESC LIMIT 1",
                           {project_id_}));
    last_id_ = rows.empty() ? 0 : rows.at(0, 0).Integer();
    return absl::OkStatus();
  }

  int64_t Add(const v1::Commit& claim) {
    batch_.Add({++last_id_, claim.revision(),
                claim.has_time() ? model::FromProto(claim.time()) : Value(),
                claim});
    return last_id_;
  }

  absl::Status Finish(bool attributed) {
    if (batch_.empty()) return absl::OkStatus();
    return transaction_.Execute(R"(
        INSERT INTO commit_claims (project_id, attributed, id, revision, commit_time, body)
        SELECT $1, $2, * FROM unnest($3::bigint[], $4::text[], $5::timestamptz[],
          $6::bytea[]))",
                                batch_.After({project_id_, attributed}));
  }

 private:
  Transaction& transaction_;
  const int64_t project_id_;
  int64_t last_id_ = 0;
  Batch batch_;
};

// The claims about one revision, by their bytes. An unattributed one has id 0.
using KnownClaims = std::map<std::string, int64_t>;

absl::StatusOr<absl::flat_hash_map<std::string, KnownClaims>> FindKnownClaims(
    Transaction& transaction, int64_t project_id,
    absl::Span<const v1::Run* const> runs) {
  absl::flat_hash_map<std::string, KnownClaims> known;
  std::vector<Value> revisions;
  for (const v1::Run* run : runs) {
    for (const v1::Commit& claim : run->ancestry()) {
      if (known.try_emplace(claim.revision()).second) {
        revisions.emplace_back(claim.revision());
      }
    }
  }
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(R"(
      SELECT revision, body, CASE WHEN attributed THEN id END FROM commit_claims
      WHERE project_id = $1 AND revision = ANY($2::text[]))",
                                                      {project_id, revisions}));
  for (int row = 0; row < rows.size(); ++row) {
    int64_t& id = known[rows.at(row, 0).View()][rows.at(row, 1).Bytes()];
    id = std::max(id, rows.at(row, 2).Integer());
  }
  return known;
}

// Empty unless `claim` contradicts one of `known`.
std::string FindDispute(const v1::Commit& claim, const KnownClaims& known) {
  for (const auto& [bytes, id] : known) {
    v1::Commit other;
    if (other.ParseFromString(bytes) && DisputesParents(claim, other)) {
      return DescribeDispute(claim, other);
    }
  }
  return "";
}

}  // namespace

absl::StatusOr<std::vector<query::IdSet>> StoreClaims(
    Transaction& transaction, int64_t project_id,
    absl::Span<const v1::Run* const> runs, const DisputeSink& warn) {
  ClaimWriter writer(transaction, project_id);
  RETURN_IF_ERROR(writer.Begin());
  ASSIGN_OR_RETURN(auto known, FindKnownClaims(transaction, project_id, runs));
  std::vector<query::IdSet> sets;
  for (const v1::Run* run : runs) {
    std::vector<int64_t> ids;
    std::string dispute;
    // Git lists the newest first. This way a branch's ids ascend without gaps.
    for (const v1::Commit& claim : std::views::reverse(run->ancestry())) {
      KnownClaims& rivals = known[claim.revision()];
      int64_t& id = rivals[BytesOf(claim)];
      if (id == 0) {
        id = writer.Add(claim);
        if (dispute.empty() && rivals.size() > 1)
          dispute = FindDispute(claim, rivals);
      }
      ids.push_back(id);
    }
    if (!dispute.empty() && model::EntersHistory(*run) && warn)
      warn(*run, dispute);
    sets.push_back(query::IdSet::Of(std::move(ids)));
  }
  RETURN_IF_ERROR(writer.Finish(/*attributed=*/true));
  return sets;
}

absl::Status StoreUnattributedClaims(Transaction& transaction,
                                     int64_t project_id,
                                     absl::Span<const v1::Commit> commits) {
  ClaimWriter writer(transaction, project_id);
  RETURN_IF_ERROR(writer.Begin());
  for (const v1::Commit& commit : commits) writer.Add(commit);
  return writer.Finish(/*attributed=*/false);
}

absl::Status ForgetDeletedRuns(Transaction& transaction, int64_t project_id) {
  RETURN_IF_ERROR(transaction.Hold(Lock::kCommits, project_id));
  ASSIGN_OR_RETURN(
      const Rows runs,
      transaction.Query("SELECT claim_ranges FROM runs WHERE project_id = $1"
                        " ORDER BY position",
                        {project_id}));
  query::IdSet made;
  for (int row = 0; row < runs.size(); ++row) {
    made |= query::IdSet::FromBounds(runs.at(row, 0).Integers());
  }
  // An id is in the set if an odd number of its bounds are no greater.
  return transaction.Execute(R"(
      WITH raised AS (
        UPDATE projects SET removal_count = removal_count + 1 WHERE id = $1)
      DELETE FROM commit_claims WHERE project_id = $1 AND attributed
        AND width_bucket(id, $2::bigint[]) % 2 = 0)",
                             {project_id, made.bounds()});
}

absl::StatusOr<std::vector<v1::Commit>> LoadClaims(Transaction& transaction,
                                                   int64_t project_id,
                                                   const query::IdSet& ids) {
  if (ids.empty()) return std::vector<v1::Commit>();
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query(R"(
      SELECT body FROM generate_series(1, cardinality($2::bigint[]), 2) AS i,
        LATERAL (
          SELECT id, body FROM commit_claims
          WHERE project_id = $1 AND id >= ($2::bigint[])[i]
            AND id < ($2::bigint[])[i + 1] OFFSET 0) AS claims
      ORDER BY id)",
                                     {project_id, ids.bounds()}));
  return rows.Messages<v1::Commit>(0);
}

absl::StatusOr<std::vector<v1::Commit>> LoadUnattributedClaims(
    Transaction& transaction, int64_t project_id) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query("SELECT body FROM commit_claims"
                        " WHERE project_id = $1 AND NOT attributed",
                        {project_id}));
  return rows.Messages<v1::Commit>(0);
}

}  // namespace benchwatch::storage
