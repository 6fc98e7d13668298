// Reading result files, and the flags that describe them.
#ifndef CLIENTS_CLI_FILES_INPUT_H_
#define CLIENTS_CLI_FILES_INPUT_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/run.pb.h"
#include "clients/cli/terminal/console.h"
#include "core/flags/flags.h"
#include "core/formats/read.h"
#include "core/model/history.h"
#include "core/model/packed_runs.h"
#include "core/submit/input_flags.h"

namespace benchwatch::cli {

using submit::AddInputFlags;

// --name, for a command that does not take the flags of a run.
void AddNameFlag(Flags& flags, formats::ReadOptions* options);

// --repo, for a command that reads a history without the flags of a run.
void AddRepoFlag(Flags& flags, std::string* repo);

// What a report calls an input. Its folders are no business of the readers.
std::string NameWithoutFolders(const std::string& input);

// The files in and below `folder` that are not hidden, by name.
absl::StatusOr<std::vector<std::string>> ListFolder(const std::string& folder);

// Reads files, "-" for standard input, and folders with all that is in them
// and not hidden. Runs that name no commit are joined into one, so files that
// repeat a series become its trials. Profiles go to the run, and may come
// without one only if the options take them. Warnings are printed as well as
// returned.
absl::StatusOr<v1::Results> ReadInputs(const std::vector<std::string>& paths,
                                       const formats::ReadOptions& options,
                                       Console& console);

// The runs of one such input that are of `environment` or name none, or all if
// `environment` is empty. It is an error if none is left. The input is read as
// a history if there is a `repo`, or if its files' names are hashes in an
// order.
absl::StatusOr<model::Runs> ReadRunsOf(const std::string& path,
                                       const std::string& environment,
                                       const formats::ReadOptions& options,
                                       Console& console,
                                       const std::string& repo = "");

// As ReadInputs, but every run gets a commit: the one that its file names, or
// else the one in the file's name (see old_reports.h). A checkout at `repo`
// adds full hashes, parents and subjects. If there is a `packed`, the runs are
// added to it instead of to the results.
absl::StatusOr<v1::Results> ReadHistory(const std::vector<std::string>& paths,
                                        const formats::ReadOptions& options,
                                        Console& console,
                                        const std::string& repo = "",
                                        model::PackedRuns* packed = nullptr);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_FILES_INPUT_H_
