// Writes a file whole or not at all.
#ifndef CLIENTS_CLI_FILES_WHOLE_FILE_H_
#define CLIENTS_CLI_FILES_WHOLE_FILE_H_

#include <ostream>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace benchwatch::cli {

// Replaces the file at `path` with what `write` writes, if that returns OK.
// Until then the new file has no name, so writers do not collide, and nothing
// is left if the process is killed. A pipe or a device is written as it comes.
absl::Status WriteWholeFile(
    const std::string& path,
    absl::FunctionRef<absl::Status(std::ostream&)> write);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_FILES_WHOLE_FILE_H_
