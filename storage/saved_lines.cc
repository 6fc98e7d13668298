#include "storage/saved_lines.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/time/time.h"
#include "core/model/digest.h"

namespace benchwatch::storage {
namespace {

constexpr int kCommitsInPart = 256;

// A line's rows, of which few are ever written.
class LineRows {
 public:
  LineRows(const model::CommitGraph& graph, const model::Line& line,
           absl::Span<const model::Timeline> timelines)
      : graph_(graph), line_(line), timelines_(timelines) {
    for (const model::Timeline& timeline : timelines) {
      std::vector<bool>& measured = measured_.emplace_back(size());
      // A timeline is part of the line, in the same order.
      for (int at = 0; const std::string& revision : timeline.commits) {
        while (RevisionAt(at) != revision) ++at;
        measured[at] = true;
      }
    }
  }

  int size() const { return static_cast<int>(line_.commits().size()); }

  std::string DigestOfPart(int begin) const {
    model::Digest digest;
    for (int at = begin; at < EndOfPart(begin); ++at) {
      digest.AddText(RevisionAt(at))
          .AddInteger(absl::ToUnixMicros(SortTimeAt(at)))
          .AddInteger(IsDated(at));
      for (size_t i = 0; i < timelines_.size(); ++i) {
        if (measured_[i][at]) digest.AddText(timelines_[i].environment);
      }
      digest.AddText("");
    }
    return digest.Finish();
  }

  void AddPart(int begin, Batch& batch) const {
    for (int at = begin; at < EndOfPart(begin); ++at) {
      std::vector<Value> environments;
      for (size_t i = 0; i < timelines_.size(); ++i) {
        if (measured_[i][at]) {
          environments.emplace_back(timelines_[i].environment);
        }
      }
      batch.Add(
          {at, RevisionAt(at), SortTimeAt(at), IsDated(at), environments});
    }
  }

 private:
  int EndOfPart(int begin) const {
    return std::min(size(), begin + kCommitsInPart);
  }
  const std::string& RevisionAt(int at) const {
    return line_.commits()[at].revision();
  }
  bool IsDated(int at) const { return line_.commits()[at].has_time(); }
  // No valid time is before the epoch, so that can stand for none.
  absl::Time SortTimeAt(int at) const {
    return std::max(absl::UnixEpoch(), graph_.SortTime(RevisionAt(at)));
  }

  const model::CommitGraph& graph_;
  const model::Line& line_;
  absl::Span<const model::Timeline> timelines_;
  // By timeline, then by position.
  std::vector<std::vector<bool>> measured_;
};

absl::StatusOr<std::vector<std::string>> LoadPartDigests(
    Transaction& transaction, int64_t project_id, const std::string& branch) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query("SELECT part_digests FROM analyzed_branches"
                        " WHERE project_id = $1 AND branch = $2",
                        {project_id, branch}));
  std::vector<std::string> digests;
  if (!rows.empty()) digests = absl::StrSplit(rows.at(0, 0).View(), ' ');
  return digests;
}

}  // namespace

absl::Status SaveLine(Transaction& transaction, const Project& project,
                      const std::string& branch,
                      const model::CommitGraph& graph, const model::Line& line,
                      absl::Span<const model::Timeline> timelines) {
  const LineRows rows(graph, line, timelines);
  ASSIGN_OR_RETURN(std::vector<std::string> digests,
                   LoadPartDigests(transaction, project.id, branch));
  digests.resize((rows.size() + kCommitsInPart - 1) / kCommitsInPart);
  Batch batch;
  for (int begin = 0; std::string & digest : digests) {
    const std::string fresh = rows.DigestOfPart(begin);
    if (fresh != digest) rows.AddPart(begin, batch);
    digest = fresh;
    begin += kCommitsInPart;
  }
  RETURN_IF_ERROR(transaction.Execute(
      R"(
      WITH beyond AS (
        DELETE FROM branch_commits
        WHERE project_id = $1 AND branch = $2 AND position >= $4)
      INSERT INTO analyzed_branches (project_id, branch, settings_version,
        commit_count, approximate, part_digests)
      VALUES ($1, $2, $3, $4, $5, $6)
      ON CONFLICT (project_id, branch) DO UPDATE
      SET (settings_version, commit_count, approximate, part_digests) =
        ($3, $4, $5, $6))",
      {project.id, branch, project.settings_version, rows.size(),
       line.approximate(), absl::StrJoin(digests, " ")}));
  if (batch.empty()) return absl::OkStatus();
  return transaction.Execute(R"(
      INSERT INTO branch_commits AS old
      SELECT $1, $2, unnest($3::integer[]), unnest($4::text[]),
        unnest($5::timestamptz[]), unnest($6::boolean[]),
        unnest($7::text[])::text[]
      ON CONFLICT (project_id, branch, position) DO UPDATE
      SET (revision, sort_time, dated, environments) = (excluded.revision,
        excluded.sort_time, excluded.dated, excluded.environments)
      WHERE old <> excluded)",
                             batch.After({project.id, branch}));
}

absl::StatusOr<std::optional<SavedLine>> FindSavedLine(
    Transaction& transaction, const Project& project,
    const std::string& branch) {
  // A line goes on along the default branch. Runs that name a third one count
  // where they measured one of its commits.
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query(R"(
      SELECT commit_count, approximate, settings_version = $4 AND NOT EXISTS (
        SELECT FROM unanalyzed_runs WHERE project_id = $1 AND (revises OR (
          SELECT enters_history AND (branch IN ('', $2, $3) OR (
            SELECT count(*) > 0 FROM branch_commits
            WHERE project_id = $1 AND revision = runs.revision))
          FROM runs WHERE project_id = $1 AND id = run_id)))
      FROM analyzed_branches WHERE project_id = $1 AND branch = $2)",
                        {project.id, branch, project.default_branch,
                         project.settings_version}));
  if (rows.empty()) return std::nullopt;
  return SavedLine{static_cast<int>(rows.at(0, 0).Integer()),
                   rows.at(0, 1).Boolean(), rows.at(0, 2).Boolean()};
}

}  // namespace benchwatch::storage
