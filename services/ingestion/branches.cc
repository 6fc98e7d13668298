#include "services/ingestion/branches.h"

namespace benchwatch::ingestion {

absl::Status ListBranches(storage::Database&, const v1::ListBranchesRequest&,
                          v1::ListBranchesResponse*) {
  return absl::UnimplementedError("ListBranches");
}

}  // namespace benchwatch::ingestion
