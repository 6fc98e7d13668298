// A project on a server, as the source of a survey's runs.
#ifndef CLIENTS_ARCHIVE_SERVER_ARCHIVE_H_
#define CLIENTS_ARCHIVE_SERVER_ARCHIVE_H_

#include "absl/status/statusor.h"
#include "benchwatch/v1/policy.pb.h"
#include "clients/client/client.h"
#include "core/survey/archive.h"

namespace benchwatch::archive {

class ServerArchive : public survey::Archive {
 public:
  // `client` must outlive it.
  explicit ServerArchive(client::Client& client) : client_(client) {}

  absl::StatusOr<Branches> ListBranches() override;
  absl::StatusOr<Tips> ListEnvironments(const survey::Choice& choice) override;
  absl::StatusOr<model::Runs> ListRuns(const survey::Choice& choice) override;
  absl::Status Complete(v1::Run& run) override;

  absl::StatusOr<v1::Policy> GetPolicy();

 private:
  client::Client& client_;
};

}  // namespace benchwatch::archive

#endif  // CLIENTS_ARCHIVE_SERVER_ARCHIVE_H_
