// What a project's runs have said of its commits.
#ifndef CORE_QUERY_COMMITS_H_
#define CORE_QUERY_COMMITS_H_

#include "absl/status/statusor.h"
#include "benchwatch/v1/repository.pb.h"
#include "core/query/run_store.h"

namespace benchwatch::query {

// Does what the method of this name does, for any number of commits. It also
// knows the commits of pull requests.
absl::StatusOr<v1::DescribeCommitsResponse> DescribeCommits(
    RunStore& store, const v1::DescribeCommitsRequest& request);

}  // namespace benchwatch::query

#endif  // CORE_QUERY_COMMITS_H_
