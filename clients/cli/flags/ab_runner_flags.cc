#include "clients/cli/flags/ab_runner_flags.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "clients/cli/flags/min_change_flag.h"
#include "clients/cli/flags/trial_flags.h"

namespace benchwatch::cli {

void AbRunnerFlags::AddFlags(Flags& flags) {
  flags.StartGroup("Measuring");
  flags.AddText("--build COMMAND",
                "A shell command that builds a commit, in a new worktree.",
                &options.build);
  flags.AddNumber("--warmup N",
                  "How often to run each side first, unrecorded (1).", 0,
                  &options.warmups);
  AddTrialFlags(flags, &plan);
  AddMethodFlags(flags, &options.method);
  flags.AddSwitch("--no-profile", "Do not profile both sides of a regression.",
                  &options.no_profile);
  flags.AddNumber("--seed N",
                  "The first pair's BENCHWATCH_SEED (random). Each further "
                  "pair gets the next number.",
                  0, &options.seed);
  flags.AlsoSet("--seed", &seed_given);

  flags.StartGroup("When to stop");
  AddMinChangeFlag(flags, &judging);
  flags.AddDuration("--budget TIME",
                    "Stop a comparison after this long, builds apart (5m).",
                    &options.budget);
  flags.AddNumber("--max-pairs N", "Or after this many pairs of trials (1000).",
                  1, &options.max_pairs);
}

absl::StatusOr<trials::AbRunner> AbRunnerFlags::Start(Console& console) const {
  if (options.budget == absl::ZeroDuration()) {
    return absl::InvalidArgumentError(
        "--budget must be above 0, such as --budget 10m");
  }
  if (options.no_profile && options.method.profile) {
    return absl::InvalidArgumentError("pass either --profile or --no-profile");
  }
  trials::AbRunnerOptions chosen = options;
  if (options.method.count && !seed_given) chosen.seed = measure::kSeedOfCounts;
  return trials::AbRunner::Start(
      chosen,
      {.on_progress =
           [&console](const std::string& activity, double share) {
             console.ShowProgress(activity, share);
           },
       .on_failure =
           [&console](const std::string& what, const v1::Trial& trial) {
             console.Warn(
                 absl::StrCat(what, ": ", measure::DescribeOutcome(trial)));
             ShowLastOutput(trial, console);
           },
       .on_warning =
           [&console](const std::string& text) { console.Warn(text); }});
}

}  // namespace benchwatch::cli
