#include "clients/survey/server_source.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "benchwatch/v1/curation.pb.h"
#include "core/model/status_macros.h"
#include "core/model/times.h"

namespace benchwatch::survey {

absl::StatusOr<Source::Branches> ServerSource::ListBranches() {
  ASSIGN_OR_RETURN(const v1::ListBranchesResponse listed,
                   client_.List(v1::ListBranchesRequest(),
                                &v1::ListBranchesResponse::branches_size));
  Branches branches;
  for (const v1::Branch& branch : listed.branches()) {
    branches.tips[branch.name()] = branch.commit().revision();
    if (branch.is_default()) branches.default_branch = branch.name();
  }
  return branches;
}

absl::StatusOr<Source::Tips> ServerSource::ListEnvironments(
    const Choice& choice) {
  v1::ListHistoriesRequest request;
  request.set_branch(choice.branch);
  request.set_last_commit(choice.commit);
  request.set_environment(choice.environment);
  request.set_point_limit(1);
  ASSIGN_OR_RETURN(const v1::ListHistoriesResponse listed,
                   client_.ListHistories(request));
  // Series that have ended have older last points than the others.
  std::map<std::string, std::pair<absl::Time, int64_t>> newest;
  Tips tips;
  for (const v1::Series& series : listed.series()) {
    for (const v1::Point& point : series.points()) {
      const std::pair<absl::Time, int64_t> age(
          model::FromProto(point.time()),
          point.run_ids().empty() ? 0 : point.run_ids(0));
      const auto [known, added] = newest.try_emplace(series.environment(), age);
      if (!added && age <= known->second) continue;
      known->second = age;
      tips[series.environment()] = point.commit();
    }
  }
  return tips;
}

absl::StatusOr<model::Runs> ServerSource::ListRuns(const Choice& choice) {
  v1::ListRunsRequest request;
  request.set_commit(choice.commit);
  request.set_pull_request(choice.pull_request);
  request.set_environment(choice.environment);
  ASSIGN_OR_RETURN(v1::ListRunsResponse listed,
                   client_.ListRuns(request, client::Client::kAll));
  return std::move(*listed.mutable_runs());
}

absl::Status ServerSource::Complete(v1::Run& run) {
  ASSIGN_OR_RETURN(v1::Run whole, client_.GetRun(run.id()));
  run.mutable_ancestry()->Swap(whole.mutable_ancestry());
  run.mutable_measurements()->Swap(whole.mutable_measurements());
  return absl::OkStatus();
}

absl::StatusOr<v1::Policy> ServerSource::GetPolicy() {
  ASSIGN_OR_RETURN(const auto response,
                   client_.Call<v1::GetPolicyResponse>(v1::GetPolicyRequest()));
  return response.policy();
}

}  // namespace benchwatch::survey
