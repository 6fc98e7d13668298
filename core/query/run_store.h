// Where a project's runs are kept: in files, or in PostgreSQL.
#ifndef CORE_QUERY_RUN_STORE_H_
#define CORE_QUERY_RUN_STORE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/comparison.pb.h"
#include "core/model/status_macros.h"
#include "core/query/index.h"
#include "core/query/series_names.h"

namespace benchwatch::query {

struct PullRequestDecision {
  int pull_request = 0;
  v1::Triage triage;
  // The head that it was about, and that head's slowdowns.
  v1::Comparison covered;
};

using RunProfiles = google::protobuf::RepeatedPtrField<v1::Profile>;

// A store only fetches. Every choice among runs is made by this folder, so that
// files and a server give the same answers. The default methods suit files,
// whose index already has whole headers, and which hold no decisions or
// findings.
class RunStore {
 public:
  virtual ~RunStore() = default;

  virtual const Index& index() const = 0;

  // Points the timeline's runs at their whole headers, with hardware, labels
  // and renames. The answer may own those, so keep it as long as the timeline.
  virtual absl::StatusOr<model::Runs> LoadHeaders(
      model::Timeline& /*timeline*/) {
    return model::Runs();
  }

  // The run with its measurements.
  virtual absl::StatusOr<v1::Run> LoadRun(int row) = 0;

  // LoadRun may leave these out.
  virtual absl::StatusOr<RunProfiles> LoadProfiles(int row) {
    return index().runs()[row].run->profiles();
  }

  // What the run says of its commit and of that one's ancestors.
  virtual absl::StatusOr<std::vector<v1::Commit>> LoadAncestry(int row) = 0;

  // Those of `series` that the timeline's runs report, in any order. The newest
  // `sampled_commits` commits come with their samples.
  virtual absl::StatusOr<std::vector<SeriesObservations>> LoadObservations(
      const model::Timeline& timeline, const IdSet& series,
      int sampled_commits) = 0;

  // Oldest first. Those of all pull requests, unless one is named.
  virtual absl::StatusOr<std::vector<PullRequestDecision>> ListDecisions(
      std::optional<int> /*pull_request*/) {
    return std::vector<PullRequestDecision>();
  }

  // The branch's saved open incidents, each with all of its findings.
  virtual absl::StatusOr<std::vector<v1::Incident>> ListOpenIncidents(
      const std::string& /*branch*/) {
    return std::vector<v1::Incident>();
  }
};

}  // namespace benchwatch::query

#endif  // CORE_QUERY_RUN_STORE_H_
