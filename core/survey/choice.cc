#include "core/survey/choice.h"

#include <algorithm>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/query/file_store.h"
#include "core/query/selection.h"
#include "core/survey/axis.h"
#include "core/survey/matrix.h"

namespace benchwatch::survey {
namespace {

// Whether a series was measured at two commits, or at one with and without
// uncommitted changes, within one column.
bool FormsHistory(const model::Runs& runs, const std::string& key) {
  const Axis axis(key, runs);
  absl::flat_hash_map<std::vector<std::string>, const v1::Run*> seen;
  for (const v1::Run& run : runs) {
    for (const v1::Measurement& measurement : run.measurements()) {
      const v1::Run* first =
          seen.try_emplace({run.environment(), model::SeriesKey(measurement),
                            axis.ColumnOf(run)},
                           &run)
              .first->second;
      if (first->commit() != run.commit() || first->dirty() != run.dirty()) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

v1::SelectRunsRequest ForMatrixKey(v1::SelectRunsRequest request,
                                   const std::string& key) {
  if (key == kByBranch)
    request.set_scope(v1::SelectRunsRequest::SCOPE_BRANCHES);
  if (key == kByEnvironment)
    request.set_scope(v1::SelectRunsRequest::SCOPE_ENVIRONMENTS);
  return request;
}

absl::StatusOr<v1::SelectRunsResponse> SelectLocalRuns(
    const model::Runs& runs, const v1::SelectRunsRequest& request,
    const std::string& key) {
  query::FileStore store(runs);
  const auto unplaced = std::ranges::count(runs, "", &v1::Run::commit);
  if (request.branch().empty() && request.commit().empty() &&
      request.pull_request() == 0 &&
      (unplaced == runs.size() ||
       (key != kByBranch && !FormsHistory(runs, key)))) {
    return query::SelectAllRuns(store, request);
  }
  ASSIGN_OR_RETURN(v1::SelectRunsResponse chosen,
                   query::SelectRuns(store, ForMatrixKey(request, key)));
  if (unplaced > 0)
    chosen.add_notes("Results that name no commit are left out.");
  return chosen;
}

}  // namespace benchwatch::survey
