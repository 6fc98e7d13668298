// Picking the runs that a survey describes.
#ifndef CORE_SURVEY_CHOICE_H_
#define CORE_SURVEY_CHOICE_H_

#include <string>

#include "absl/status/statusor.h"
#include "benchwatch/v1/ingestion.pb.h"
#include "core/model/history.h"

namespace benchwatch::survey {

// `request` for a matrix by `key`, which is empty for a ranking.
v1::SelectRunsRequest ForMatrixKey(v1::SelectRunsRequest request,
                                   const std::string& key);

// Selects among runs that were read from files. Where `request` names no
// branch, commit or pull request, and no series was measured at two commits,
// the runs do not form a history, and all are taken: variants may be different
// checkouts.
absl::StatusOr<v1::SelectRunsResponse> SelectLocalRuns(
    const model::Runs& runs, const v1::SelectRunsRequest& request,
    const std::string& key = "");

}  // namespace benchwatch::survey

#endif  // CORE_SURVEY_CHOICE_H_
