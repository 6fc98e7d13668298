#include "core/submit/receipts.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/report/numbers.h"
#include "core/report/runs.h"

namespace benchwatch::submit {

std::string SummarizeRuns(const model::Runs& runs) {
  if (runs.size() > 1) return report::FormatCount(runs.size(), "run");
  return absl::StrCat(
      report::FormatCount(runs[0].measurements_size(), "series", "series"),
      runs[0].profiles().empty()
          ? ""
          : " · " + report::FormatCount(runs[0].profiles_size(), "profile"),
      " · ", report::DescribeRun(runs[0]));
}

std::string DescribeReceipts(const v1::UploadRunsResponse& response,
                             const model::Runs& runs,
                             const std::string& project) {
  const auto known =
      std::ranges::count(response.receipts(), true, &v1::Receipt::duplicate);
  if (runs.size() > 1) {
    return absl::StrCat(
        "Stored ", report::FormatCount(runs.size() - known, "run"),
        " in project ", project, "; ", known, " already known.");
  }
  return absl::StrCat(known > 0 ? "Already stored as run " : "Stored run ",
                      response.receipts(0).run_id(), " in project ", project,
                      ": ", SummarizeRuns(runs));
}

}  // namespace benchwatch::submit
