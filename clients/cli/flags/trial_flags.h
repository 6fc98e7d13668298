// What the commands that run trials share: `run`, `ab` and `bisect`.
#ifndef CLIENTS_CLI_FLAGS_TRIAL_FLAGS_H_
#define CLIENTS_CLI_FLAGS_TRIAL_FLAGS_H_

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "benchwatch/v1/run.pb.h"
#include "clients/cli/command.h"
#include "clients/cli/terminal/console.h"
#include "clients/measure/trial.h"
#include "clients/measure/trial_runner.h"
#include "core/flags/flags.h"

namespace benchwatch::cli {

// --timeout, --results, --time-only, --checksum and --checksum-of.
void AddTrialFlags(Flags& flags, measure::TrialPlan* plan);

// --count, --counter, --profile and --no-filter.
void AddMethodFlags(Flags& flags, measure::TrialMethod* method);

// Refuses flags that contradict each other, and a plan with no command. The
// advice shows the command after `usage`, such as "run".
absl::Status CheckTrialPlan(const measure::TrialPlan& plan,
                            absl::string_view usage);

// The command as one would type it, cut to fit a benchmark's name.
std::string NameOfCommand(const Arguments& words);

// The last lines that a process printed, unless it exited well.
void ShowLastOutput(const v1::Trial& process, Console& console);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_FLAGS_TRIAL_FLAGS_H_
