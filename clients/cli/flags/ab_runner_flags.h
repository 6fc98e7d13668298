// What `ab` and `bisect` share.
#ifndef CLIENTS_CLI_FLAGS_AB_RUNNER_FLAGS_H_
#define CLIENTS_CLI_FLAGS_AB_RUNNER_FLAGS_H_

#include "absl/status/statusor.h"
#include "clients/cli/terminal/console.h"
#include "clients/measure/trial.h"
#include "clients/trials/ab_runner.h"
#include "core/analysis/compare/compare.h"
#include "core/flags/flags.h"

namespace benchwatch::cli {

struct AbRunnerFlags {
  // --build, the flags of a trial, and those that say when to stop.
  void AddFlags(Flags& flags);

  // It tells `console` of its progress.
  absl::StatusOr<trials::AbRunner> Start(Console& console) const;

  trials::AbRunnerOptions options;
  measure::TrialPlan plan;
  analysis::CompareOptions judging;
  bool seed_given = false;
};

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_FLAGS_AB_RUNNER_FLAGS_H_
