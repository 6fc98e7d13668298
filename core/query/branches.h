// A project's branches.
#ifndef CORE_QUERY_BRANCHES_H_
#define CORE_QUERY_BRANCHES_H_

#include <cstdint>

#include "benchwatch/v1/ingestion.pb.h"
#include "core/query/index.h"

namespace benchwatch::query {

// Adds up to `count` branches to `response`, from `offset` on, the most
// recently measured first. True if more follow.
bool ListBranches(const Index& index, int64_t offset, int count,
                  v1::ListBranchesResponse& response);

}  // namespace benchwatch::query

#endif  // CORE_QUERY_BRANCHES_H_
