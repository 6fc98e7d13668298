// What `ab` and `bisect` share.
#ifndef CLIENTS_CLI_FLAGS_WORKBENCH_FLAGS_H_
#define CLIENTS_CLI_FLAGS_WORKBENCH_FLAGS_H_

#include "absl/status/statusor.h"
#include "clients/cli/flags/flags.h"
#include "clients/cli/terminal/console.h"
#include "clients/measure/trial.h"
#include "clients/trials/workbench.h"
#include "core/analysis/compare/compare.h"

namespace benchwatch::cli {

struct WorkbenchFlags {
  // --build, the flags of a trial, and those that say when to stop.
  void AddFlags(Flags& flags);

  // It tells `console` of its progress.
  absl::StatusOr<trials::Workbench> Start(Console& console) const;

  trials::WorkbenchOptions options;
  measure::TrialPlan plan;
  analysis::CompareOptions judging;
};

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_FLAGS_WORKBENCH_FLAGS_H_
