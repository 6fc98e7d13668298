// The checkout that --repo names for a history.
#ifndef CLIENTS_CLI_FILES_CHECKOUT_H_
#define CLIENTS_CLI_FILES_CHECKOUT_H_

#include <string>

#include "absl/status/status.h"
#include "clients/ci/git.h"
#include "core/model/history.h"

namespace benchwatch::cli {

class Checkout {
 public:
  explicit Checkout(const std::string& repo)
      : repo_(repo), git_(repo, ci::ProcessVariables()) {}

  // An error, which says how to mend it, unless it has that hash or tag.
  absl::Status Require(const std::string& revision) const;

  // Gives the runs whose commits it has their full hashes, and the commits
  // between them. It is an error if there are none.
  absl::Status AddAncestry(model::Runs& runs) const;

 private:
  absl::Status Lacks(const std::string& what) const;

  std::string repo_;
  ci::Git git_;
};

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_FILES_CHECKOUT_H_
