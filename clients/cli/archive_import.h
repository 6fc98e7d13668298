// What `benchwatch import` does with a file that `benchwatch export` wrote.
#ifndef CLIENTS_CLI_ARCHIVE_IMPORT_H_
#define CLIENTS_CLI_ARCHIVE_IMPORT_H_

#include <string>

#include "absl/status/statusor.h"
#include "clients/cli/command.h"
#include "clients/cli/session.h"

namespace benchwatch::cli {

absl::StatusOr<ExitStatus> ImportArchiveFile(const std::string& path,
                                             Session& session);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_ARCHIVE_IMPORT_H_
