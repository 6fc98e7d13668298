// A folder of saved runs, without their numbers.
#ifndef CLIENTS_CLI_FILES_FOLDER_INDEX_H_
#define CLIENTS_CLI_FILES_FOLDER_INDEX_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "benchwatch/v1/folder_index.pb.h"
#include "clients/cli/terminal/console.h"
#include "core/model/history.h"

namespace benchwatch::cli {

// What the files in `folder` hold. A large folder keeps that in a hidden file,
// so that only the files that are new since the last call have to be read.
// Where few are, `on_read` gets the path and the runs of each.
absl::StatusOr<v1::FolderIndex> IndexFolder(
    const std::string& folder, Console& console,
    absl::FunctionRef<void(const std::string& path, model::Runs runs)> on_read);

// Brings that file up to date, if the folder is large enough to have one.
void RefreshFolderIndex(const std::string& folder, Console& console);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_FILES_FOLDER_INDEX_H_
