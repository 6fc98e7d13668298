// The flags that describe a run, and what they do to one.
#ifndef CORE_SUBMIT_RUN_FLAGS_H_
#define CORE_SUBMIT_RUN_FLAGS_H_

#include <string>

#include "absl/status/status.h"
#include "benchwatch/v1/run.pb.h"
#include "core/flags/flags.h"
#include "core/secrets/secrets.h"
#include "core/submit/overrides.h"

namespace benchwatch::submit {

struct RunFlags {
  // --commit, --parent, --pr, --base-commit and --target-branch.
  void AddCommitFlags(Flags& flags);
  // --branch, --environment, --job, --shard, --label, the hardware's flags,
  // --suite, --name and --param. On the user's own machine, also --repo,
  // --record-env and --measured-elsewhere.
  void AddFlags(Flags& flags, bool on_users_machine = true);

  // Applies --environment, --job, --shard, --label, the hardware's flags,
  // --suite, --name and --param, masks secrets, and normalises the run again. A
  // run whose content this changes loses its request id. A second call changes
  // nothing.
  absl::Status Apply(v1::Run* run, const secrets::Masker& masker =
                                       secrets::Masker::OfEnvironment()) const;

  Overrides overrides;
  int shard = 0;
  int shard_count = 0;
  KeyValues labels;
  std::string suite;
  std::string name;
  // False where `name` is a step's, and leaves the step's results as they are.
  bool renames = true;
  KeyValues parameters;
};

}  // namespace benchwatch::submit

#endif  // CORE_SUBMIT_RUN_FLAGS_H_
