// What `backtest` and `report --backtest` share: finding the histories, and
// replaying them.
#ifndef CLIENTS_CLI_FLAGS_BACKTEST_INPUT_H_
#define CLIENTS_CLI_FLAGS_BACKTEST_INPUT_H_

#include <string>

#include "absl/status/statusor.h"
#include "benchwatch/v1/backtest.pb.h"
#include "clients/cli/command.h"
#include "clients/cli/flags/policy_flag.h"
#include "clients/cli/session.h"
#include "core/backtest/backtest.h"
#include "core/flags/flags.h"
#include "core/formats/read.h"

namespace benchwatch::cli {

// --commits and --threshold.
void AddBacktestFlags(Flags& flags, backtest::Options* options);

// How files are read. A server uses none of it.
struct BacktestFiles {
  formats::ReadOptions input;
  std::string repo;
  PolicyFlag policy;
};

// Each of `paths` is one history. Without any, it is the server's project.
absl::StatusOr<v1::Backtest> RunBacktest(const Arguments& paths,
                                         const BacktestFiles& files,
                                         const backtest::Options& options,
                                         Session& session);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_FLAGS_BACKTEST_INPUT_H_
