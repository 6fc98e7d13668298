#include "clients/cli/reanalysis.h"

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"

namespace benchwatch::cli {

void AwaitReanalysis(client::Client& server, Console& console) {
  console.ShowProgress("Judging the stored runs again");
  const absl::Status status =
      server
          .Call<v1::WaitForAnalysisResponse>(v1::WaitForAnalysisRequest(),
                                             absl::Minutes(1))
          .status();
  console.ClearProgress();
  if (status.ok()) return;
  console.Warn(
      absl::StrCat("the change is stored, but findings do not show it yet: ",
                   status.message(),
                   "\n`benchwatch tasks` shows the analysis that is waiting."));
}

}  // namespace benchwatch::cli
