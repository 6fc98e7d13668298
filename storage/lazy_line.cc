#include "storage/lazy_line.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "core/model/times.h"
#include "storage/runs.h"

namespace benchwatch::storage {
namespace {

// Collects the commits that an environment measured, from the newest back.
struct StretchBuilder {
  // `older` has the newest first.
  absl::Status Add(std::vector<v1::Commit> older) {
    std::vector<Value> revisions;
    revisions.reserve(older.size());
    for (const v1::Commit& commit : older) {
      revisions.emplace_back(commit.revision());
    }
    ASSIGN_OR_RETURN(model::Runs found, (outlines ? ListRunOutlines : ListRuns)(
                                            transaction, project_id,
                                            {.revisions = std::move(revisions),
                                             .environment = environment,
                                             .enters_history = true}));
    absl::flat_hash_set<std::string> measured;
    for (v1::Run& run : found) {
      measured.insert(run.commit());
      runs.Add(std::move(run));
    }
    for (v1::Commit& commit : older) {
      if (lacking() > 0 && measured.contains(commit.revision())) {
        commits.push_back(std::move(commit));
      }
    }
    return absl::OkStatus();
  }

  int lacking() const { return wanted - static_cast<int>(commits.size()); }

  Transaction& transaction;
  int64_t project_id;
  const std::string& environment;
  int wanted;
  bool outlines;
  std::vector<v1::Commit> commits;
  model::Runs runs;
};

}  // namespace

LazyLine::LazyLine(Transaction& transaction, Branch branch, int saved_count,
                   std::vector<v1::Commit> newer, bool approximate)
    : transaction_(&transaction),
      branch_(std::move(branch)),
      saved_count_(saved_count),
      newer_(std::move(newer)),
      approximate_(approximate) {}

void LazyLine::EndBefore(const std::string& revision) {
  if (!newer_.empty() && newer_.back().revision() == revision) {
    newer_.pop_back();
  }
}

absl::StatusOr<std::vector<v1::Commit>> LazyLine::ReadSaved(
    bool whole, absl::string_view clauses,
    std::initializer_list<Value> more) const {
  std::vector<v1::Commit> commits;
  if (saved_count_ == 0) return commits;
  std::vector<Value> parameters = {branch_.project_id, branch_.name,
                                   saved_count_};
  parameters.insert(parameters.end(), more);
  constexpr char kBody[] = R"((
      SELECT body FROM commits
      WHERE project_id = $1 AND revision = branch_commits.revision))";
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction_->QueryBinary(
                       absl::StrCat("SELECT ", whole ? kBody : "NULL", R"(,
        revision, dated, sort_time FROM branch_commits
      WHERE project_id = $1 AND branch = $2 AND position < $3 AND )",
                                    clauses),
                       parameters));
  ASSIGN_OR_RETURN(commits, rows.Messages<v1::Commit>(0));
  for (int row = 0; row < rows.size(); ++row) {
    commits[row].set_revision(rows.at(row, 1).Text());
    if (whole || !rows.at(row, 2).Boolean()) continue;
    *commits[row].mutable_time() = model::ToProto(rows.at(row, 3).Time());
  }
  return commits;
}

absl::StatusOr<absl::flat_hash_set<std::string>> LazyLine::Among(
    const std::vector<std::string>& revisions) const {
  absl::flat_hash_set<std::string> found;
  if (revisions.empty()) return found;
  ASSIGN_OR_RETURN(
      const std::vector<v1::Commit> saved,
      ReadSaved(/*whole=*/false, "revision = ANY($4::text[])",
                {std::vector<Value>(revisions.begin(), revisions.end())}));
  for (const v1::Commit& commit : saved) found.insert(commit.revision());
  const absl::flat_hash_set<std::string> asked(revisions.begin(),
                                               revisions.end());
  for (const v1::Commit& commit : newer_) {
    if (asked.contains(commit.revision())) found.insert(commit.revision());
  }
  return found;
}

absl::StatusOr<model::Line> LazyLine::Since(const std::string& revision) const {
  const auto first = std::ranges::find(newer_, revision, &v1::Commit::revision);
  if (first != newer_.end()) {
    return model::Line({first, newer_.end()}, approximate_);
  }
  ASSIGN_OR_RETURN(std::vector<v1::Commit> commits,
                   ReadSaved(/*whole=*/true, R"(
      position >= (SELECT position FROM branch_commits
                   WHERE project_id = $1 AND branch = $2 AND revision = $4)
      ORDER BY position)",
                             {revision}));
  if (commits.empty()) return model::Line();
  commits.insert(commits.end(), newer_.begin(), newer_.end());
  return model::Line(std::move(commits), approximate_);
}

absl::StatusOr<Stretch> LazyLine::Measured(const std::string& environment,
                                           int count, bool outlines) const {
  constexpr ptrdiff_t kLeastAtOnce = 100;
  StretchBuilder found{*transaction_, branch_.project_id, environment, count,
                       outlines};
  for (auto next = newer_.rbegin();
       next != newer_.rend() && found.lacking() > 0;) {
    const auto end =
        next + std::min(newer_.rend() - next,
                        std::max<ptrdiff_t>(kLeastAtOnce, found.lacking()));
    RETURN_IF_ERROR(found.Add({std::exchange(next, end), end}));
  }
  if (found.lacking() > 0) {
    ASSIGN_OR_RETURN(
        std::vector<v1::Commit> saved,
        ReadSaved(/*whole=*/false,
                  "$4 = ANY(environments) ORDER BY position DESC LIMIT $5",
                  {environment, found.lacking()}));
    if (!saved.empty()) RETURN_IF_ERROR(found.Add(std::move(saved)));
  }
  std::ranges::reverse(found.commits);
  Stretch stretch{model::Line(std::move(found.commits), approximate_),
                  std::move(found.runs), model::Timeline{environment}};
  for (model::Timeline& only :
       model::MakeTimelines(stretch.line, stretch.runs)) {
    stretch.timeline = std::move(only);
  }
  return stretch;
}

}  // namespace benchwatch::storage
