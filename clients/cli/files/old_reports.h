// Makes a history of reports that name no commit themselves.
#ifndef CLIENTS_CLI_FILES_OLD_REPORTS_H_
#define CLIENTS_CLI_FILES_OLD_REPORTS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/run.pb.h"
#include "clients/cli/files/checkout.h"

namespace benchwatch::cli {

struct OldReport {
  std::string path;
  // Its one run.
  v1::Results results;
};

// A run for each commit that the reports' names give, oldest first. `paths` are
// the command's arguments. `checkout` may be null; if it is not, the names need
// give no order, and the caller adds the ancestry. If `among_others`, other
// files are part of the history too, so numbers alone give no order.
absl::StatusOr<v1::Results> JoinOldReports(
    const std::vector<std::string>& paths, std::vector<OldReport> reports,
    const Checkout* checkout, bool among_others);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_FILES_OLD_REPORTS_H_
