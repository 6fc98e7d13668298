// Where a checkout was cloned from.
#ifndef CLIENTS_SETUP_REMOTE_H_
#define CLIENTS_SETUP_REMOTE_H_

#include <string>

#include "absl/status/statusor.h"
#include "clients/ci/git.h"

namespace benchwatch::setup {

struct Remote {
  // With its port for HTTP. SSH's port says nothing about the forge's.
  std::string host;
  // "owner/name"; longer in a subgroup, or for a forge under a path.
  std::string path;
};

// From the address of "origin". No error quotes it, as it may hold a password.
absl::StatusOr<Remote> FindRemote(const ci::Git& git);

}  // namespace benchwatch::setup

#endif  // CLIENTS_SETUP_REMOTE_H_
