// A project on a server, as the source of a survey's runs.
#ifndef CLIENTS_SURVEY_SERVER_SOURCE_H_
#define CLIENTS_SURVEY_SERVER_SOURCE_H_

#include "absl/status/statusor.h"
#include "benchwatch/v1/policy.pb.h"
#include "clients/client/client.h"
#include "core/survey/source.h"

namespace benchwatch::survey {

class ServerSource : public Source {
 public:
  // `client` must outlive it.
  explicit ServerSource(client::Client& client) : client_(client) {}

  absl::StatusOr<Branches> ListBranches() override;
  absl::StatusOr<Tips> ListEnvironments(const Choice& choice) override;
  absl::StatusOr<model::Runs> ListRuns(const Choice& choice) override;
  absl::Status Complete(v1::Run& run) override;

  absl::StatusOr<v1::Policy> GetPolicy();

 private:
  client::Client& client_;
};

}  // namespace benchwatch::survey

#endif  // CLIENTS_SURVEY_SERVER_SOURCE_H_
