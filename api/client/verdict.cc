#include "api/client/verdict.h"

#include <cstdint>

#include "api/client/errors.h"
#include "core/submit/head.h"

namespace benchwatch::client {

absl::StatusOr<v1::Comparison> JudgeOnServer(
    const model::Runs& runs, const v1::UploadRunsResponse& receipts,
    absl::Duration timeout, Client& server) {
  const absl::Status status = server.WaitForAnalysis(receipts, timeout);
  const auto id_of = [&](int index) {
    return receipts.receipts(index).run_id();
  };
  absl::StatusOr<v1::Comparison> comparison =
      status.ok() ? server.Compare(submit::ChooseHead(runs, id_of)) : status;
  if (comparison.ok()) return comparison;
  return WithAdvice(
      comparison.status(),
      "The results are stored, but there is no verdict yet. Get it later with "
      "`benchwatch compare`; `benchwatch tasks` shows what the server still "
      "has to do.");
}

}  // namespace benchwatch::client
