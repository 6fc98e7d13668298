// Getting the comparison for runs that were just uploaded.
#ifndef API_CLIENT_VERDICT_H_
#define API_CLIENT_VERDICT_H_

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "api/client/client.h"
#include "core/model/history.h"

namespace benchwatch::client {

inline constexpr absl::Duration kUsualWaitForVerdict = absl::Minutes(10);

// Waits for the analysis, and judges what submit::ChooseHead chooses.
absl::StatusOr<v1::Comparison> JudgeOnServer(
    const model::Runs& runs, const v1::UploadRunsResponse& receipts,
    absl::Duration timeout, Client& server);

}  // namespace benchwatch::client

#endif  // API_CLIENT_VERDICT_H_
