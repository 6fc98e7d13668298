#include "core/pages/run_commits.h"

#include "core/query/commits.h"
#include "core/query/file_store.h"

namespace benchwatch::pages {

void RunCommits::Add(const model::Runs& runs) {
  for (const v1::Run& run : runs) {
    if (run.commit().empty()) continue;
    v1::Run& outline = *outlines_.Add();
    outline.set_commit(run.commit());
    *outline.mutable_ancestry() = run.ancestry();
  }
}

absl::StatusOr<v1::DescribeCommitsResponse> RunCommits::DescribeCommits(
    const v1::DescribeCommitsRequest& request) {
  query::FileStore store(outlines_);
  return query::DescribeCommits(store, request);
}

}  // namespace benchwatch::pages
