#include "storage/findings/findings.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "core/model/times.h"
#include "core/model/word_search.h"
#include "storage/findings/stored_rows.h"

namespace benchwatch::storage {
namespace {

// Takes the benchmark's name $2 or, if no series has it, the words $9 of a
// whole name. CASE spares a benchmark's name the search.
constexpr char kMatchesBenchmark[] = R"(
    ($2 = '' OR benchmark = $2 OR CASE
      WHEN EXISTS (SELECT FROM series WHERE project_id = $1 AND benchmark = $2)
      THEN false ELSE NOT EXISTS (
        SELECT FROM unnest($9::text[]) AS word
        WHERE strpos(lower(concat(nullif(suite, '') || '/', benchmark, ' ', (
          SELECT string_agg(key || '=' || value, ' ')
          FROM jsonb_each_text(parameters)))), word) = 0) END))";

// Further parameters start at $10.
absl::StatusOr<Rows> SelectFindings(Transaction& transaction,
                                    const Branch& branch,
                                    const FindingFilter& filter,
                                    absl::string_view columns,
                                    absl::string_view clauses = "",
                                    std::initializer_list<Value> more = {}) {
  std::vector<Value> parameters = {branch.project_id,  filter.benchmark,
                                   branch.name,        filter.withdrawn,
                                   filter.environment, filter.incident_id,
                                   filter.suite,       filter.after_position};
  const model::WordSearch search(filter.benchmark);
  parameters.emplace_back(
      std::vector<Value>(search.words().begin(), search.words().end()));
  parameters.insert(parameters.end(), more);
  return transaction.Query(absl::StrCat("SELECT ", columns, R"( FROM findings
      WHERE project_id = $1 AND branch = $3 AND withdrawn = $4
        AND ($5 = '' OR environment = $5)
        AND ($7 = '' OR suite = $7) AND position > $8
        AND ($6::bigint IS NULL OR incident_id = $6) AND )",
                                        kMatchesBenchmark, clauses),
                           parameters);
}

// The columns of InsertFindings.
void AddFindingRow(const v1::Finding& finding, int position, Batch& batch) {
  std::vector<Value> parameters;
  for (const auto& [name, value] : finding.parameters()) {
    parameters.insert(parameters.end(), {Value(name), Value(value)});
  }
  batch.Add({finding.id(),
             finding.environment(),
             finding.benchmark(),
             finding.incident_id() == 0 ? Value() : finding.incident_id(),
             position,
             finding,
             finding.suite(),
             parameters,
             finding.metric(),
             finding.unit(),
             finding.auxiliary(),
             static_cast<int>(finding.kind()),
             static_cast<int>(finding.effect()),
             finding.provisional(),
             !finding.recovery().commit().empty(),
             finding.commit(),
             finding.has_commit_time() ? model::FromProto(finding.commit_time())
                                       : Value(),
             finding.has_before() ? finding.before() : Value(),
             finding.has_after() ? finding.after() : Value(),
             finding.has_change() ? finding.change() : Value()});
}

absl::Status InsertFindings(Transaction& transaction, const Branch& branch,
                            const Batch& batch) {
  if (batch.empty()) return absl::OkStatus();
  return transaction.Execute(R"(
      INSERT INTO findings (project_id, branch, withdrawn, id, environment,
        benchmark, incident_id, position, body, suite, parameters, metric, unit,
        auxiliary, kind, effect, provisional, recovered, revision, commit_time,
        before, after, change)
      SELECT $1, $2, false, unnest($3::bigint[]), unnest($4::text[]),
        unnest($5::text[]), unnest($6::bigint[]), unnest($7::integer[]),
        unnest($8::bytea[]), unnest($9::text[]),
        jsonb_object(unnest($10::text[])::text[]), unnest($11::text[]),
        unnest($12::text[]), unnest($13::boolean[]), unnest($14::smallint[]),
        unnest($15::smallint[]), unnest($16::boolean[]), unnest($17::boolean[]),
        unnest($18::text[]), unnest($19::timestamptz[]), unnest($20::float8[]),
        unnest($21::float8[]), unnest($22::float8[])
      ON CONFLICT (project_id, id) DO UPDATE
      SET (withdrawn, environment, benchmark, incident_id, position, body,
           suite, parameters, metric, unit, auxiliary, kind, effect,
           provisional, recovered, revision, commit_time, before, after,
           change) = (
        SELECT withdrawn, environment, benchmark, incident_id, position, body,
           suite, parameters, metric, unit, auxiliary, kind, effect,
           provisional, recovered, revision, commit_time, before, after, change
        FROM (SELECT excluded.*) AS newer))",
                             batch.After({branch.project_id, branch.name}));
}

}  // namespace

absl::StatusOr<Page<v1::Finding>> ListFindings(Transaction& transaction,
                                               const Branch& branch,
                                               const FindingFilter& filter) {
  const Cursor from = filter.from.value_or(Cursor{.position = INT32_MAX});
  ASSIGN_OR_RETURN(
      const Rows rows,
      SelectFindings(transaction, branch, filter, "position, id, body", R"(
          AND position <= $10 AND (position < $10 OR id >= $11)
          ORDER BY position DESC, id LIMIT $12::integer + 1)",
                     {from.position, from.id, filter.limit}));
  return ReadPage<v1::Finding>(rows, filter.limit);
}

absl::StatusOr<int> CountFindings(Transaction& transaction,
                                  const Branch& branch,
                                  const FindingFilter& filter) {
  ASSIGN_OR_RETURN(const Rows rows,
                   SelectFindings(transaction, branch, filter, "count(*)"));
  return static_cast<int>(rows.at(0, 0).Integer());
}

absl::StatusOr<int64_t> LastFindingId(Transaction& transaction,
                                      int64_t project_id) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query("SELECT max(id) FROM findings WHERE project_id = $1",
                        {project_id}));
  return rows.at(0, 0).Integer();
}

absl::Status ReplaceFindings(Transaction& transaction, const Branch& branch,
                             const model::FirstParentHistory& first_parents,
                             absl::Span<const v1::Finding> findings) {
  ASSIGN_OR_RETURN(const Rows rows, SelectFindings(transaction, branch, {},
                                                   "id, position, body"));
  StoredRows saved(rows);
  Batch batch;
  for (const v1::Finding& finding : findings) {
    const int position = first_parents.Find(finding.commit()).value_or(0);
    if (saved.RemoveAndCompare(finding.id(), position, finding)) continue;
    AddFindingRow(finding, position, batch);
  }
  RETURN_IF_ERROR(InsertFindings(transaction, branch, batch));
  return transaction.Execute(
      "UPDATE findings SET withdrawn = true"
      " WHERE project_id = $1 AND id = ANY($2::bigint[])",
      {branch.project_id, saved.RemainingIds()});
}

}  // namespace benchwatch::storage
