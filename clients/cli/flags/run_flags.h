// The flags that describe a run, and what they do to one.
#ifndef CLIENTS_CLI_FLAGS_RUN_FLAGS_H_
#define CLIENTS_CLI_FLAGS_RUN_FLAGS_H_

#include <string>

#include "absl/status/status.h"
#include "benchwatch/v1/run.pb.h"
#include "clients/ci/context.h"
#include "clients/cli/flags/flags.h"

namespace benchwatch::cli {

struct RunFlags {
  // --commit, --parent, --pr, --base-commit and --target-branch.
  void AddCommitFlags(Flags& flags);
  // --branch, --repo, --environment, --job, --shard, --label, --record-env,
  // --suite, --name and --param.
  void AddFlags(Flags& flags);

  // Applies --environment, --job, --shard, --label, --suite, --name and
  // --param, and normalises the run again. A run whose content this changes
  // loses its request id. A second call changes nothing.
  absl::Status Apply(v1::Run* run) const;

  ci::Overrides overrides;
  int shard = 0;
  int shard_count = 0;
  KeyValues labels;
  std::string suite;
  std::string name;
  // False where `name` is a step's, and leaves the step's results as they are.
  bool renames = true;
  KeyValues parameters;
};

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_FLAGS_RUN_FLAGS_H_
