// Reading benchwatch.toml, for `apply` and for commands that need no server.
#ifndef CLIENTS_CLI_FLAGS_POLICY_FLAG_H_
#define CLIENTS_CLI_FLAGS_POLICY_FLAG_H_

#include <string>

#include "absl/status/statusor.h"
#include "benchwatch/v1/policy.pb.h"
#include "core/flags/flags.h"

namespace benchwatch::cli {

// A mistake is an error that names the file and the line.
absl::StatusOr<v1::Policy> ReadPolicyFile(const std::string& path);

// --policy FILE. No file is read unless it is named, so that a pull request
// cannot loosen its own gate by adding one.
class PolicyFlag {
 public:
  void AddTo(Flags& flags);

  bool given() const { return !path_.empty(); }

  // An empty policy unless the flag was given.
  absl::StatusOr<v1::Policy> Read() const;

  // An error if the flag was given: a server judges by its stored policy.
  absl::Status RefuseWithServer() const;

 private:
  std::string path_;
};

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_FLAGS_POLICY_FLAG_H_
