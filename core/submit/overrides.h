// What a user says of where results come from.
#ifndef CORE_SUBMIT_OVERRIDES_H_
#define CORE_SUBMIT_OVERRIDES_H_

#include <optional>
#include <string>
#include <vector>

#include "benchwatch/v1/run.pb.h"

namespace benchwatch::submit {

// The user's flags, which win over the CI and git. Empty means not given.
struct Overrides {
  std::string commit;
  std::string parent;
  std::string branch;
  // 0 says that this is no pull request, whatever the CI says.
  std::optional<int> pull_request;
  std::string base_commit;
  std::string target_branch;
  std::string environment;
  std::string job;
  // The checkout of the measured code; by default the working directory.
  std::string repo;
  // Names of variables to record, with the shell's wildcards.
  std::vector<std::string> record_env;
  // True if the results are made here and now, and not read from a file.
  bool measures_checkout = false;
  // What is said of the machine that measured.
  v1::Hardware hardware;
  // True if that is not the machine which sends the results.
  bool measured_elsewhere = false;
};

}  // namespace benchwatch::submit

#endif  // CORE_SUBMIT_OVERRIDES_H_
