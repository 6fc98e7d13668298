// Tells someone who saves runs whose benchmarks have other names each time.
#ifndef CLIENTS_CLI_FILES_SAVED_NAMES_H_
#define CLIENTS_CLI_FILES_SAVED_NAMES_H_

#include <string>

#include "benchwatch/v1/run.pb.h"
#include "clients/cli/terminal/console.h"

namespace benchwatch::cli {

// Prints query::WarnOfChangingNames for `run`, which has just been saved in
// `folder`. It reads the newest files until it has met half of the run's names,
// so mostly one.
void WarnOfChangingNames(const v1::Run& run, const std::string& folder,
                         Console& console);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_FILES_SAVED_NAMES_H_
