// Runs kept in files, to be sent later or to serve as a history.
#ifndef API_CLIENT_SAVED_RUNS_H_
#define API_CLIENT_SAVED_RUNS_H_

#include <string>

#include "absl/status/statusor.h"
#include "benchwatch/v1/run.pb.h"

namespace benchwatch::client {

// Writes a run that is ready to send into `folder`, which is created, and
// returns the file's path. The file appears whole or not at all. Its name
// follows from the request id, so saving a run twice leaves one file.
absl::StatusOr<std::string> SaveRun(const v1::Run& run,
                                    const std::string& folder);

// The name of the file in which SaveRun puts `run`.
std::string SavedFileName(const v1::Run& run);

}  // namespace benchwatch::client

#endif  // API_CLIENT_SAVED_RUNS_H_
