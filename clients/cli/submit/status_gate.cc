#include "clients/cli/submit/status_gate.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "benchwatch/v1/alerting.pb.h"

namespace benchwatch::cli {

bool HandOverToStatus(const v1::Comparison& comparison, client::Client& server,
                      absl::Duration timeout, Console& console) {
  if (comparison.pull_request() == 0 ||
      comparison.verdict() != v1::VERDICT_REGRESSION) {
    return false;
  }
  v1::GetStatusDeliveryRequest request;
  request.set_pull_request(comparison.pull_request());
  request.set_head_commit(comparison.head_commit());
  const absl::Time deadline = absl::Now() + timeout;
  auto state = server.Call<v1::GetStatusDeliveryResponse>(request);
  for (absl::Duration pause = absl::Milliseconds(100);
       state.ok() && state->pending() && absl::Now() < deadline;
       pause = std::min(2 * pause, absl::Seconds(2))) {
    console.ShowProgress("Waiting for the commit status");
    absl::SleepFor(pause);
    state = server.Call<v1::GetStatusDeliveryResponse>(request);
  }
  if (state.ok() && state->delivered()) {
    console.Note(absl::StrCat("This job passes: the status benchwatch/",
                              server.options().project,
                              " stands for the regression until it is fixed or "
                              "accepted."));
    return true;
  }
  console.Warn(absl::StrCat(
      "this job fails, as no commit status shows the regression: ",
      state.ok() ? state->problem() : std::string(state.status().message())));
  return false;
}

}  // namespace benchwatch::cli
