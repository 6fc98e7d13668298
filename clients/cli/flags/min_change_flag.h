// --min-change, for the commands that compare without a server.
#ifndef CLIENTS_CLI_FLAGS_MIN_CHANGE_FLAG_H_
#define CLIENTS_CLI_FLAGS_MIN_CHANGE_FLAG_H_

#include "core/analysis/compare/compare.h"
#include "core/flags/flags.h"

namespace benchwatch::cli {

// It sets the threshold of counts too, whose default is lower.
void AddMinChangeFlag(Flags& flags, analysis::CompareOptions* options);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_FLAGS_MIN_CHANGE_FLAG_H_
