// Where a survey finds its runs: in files, or on a server.
#ifndef CORE_SURVEY_SOURCE_H_
#define CORE_SURVEY_SOURCE_H_

#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "core/model/history.h"

namespace benchwatch::survey {

// Which runs to survey. What is empty means the default branch, its newest
// measured commit, and every environment.
struct Choice {
  // For a matrix of branches: patterns, between commas, for those that stand
  // beside the default branch.
  std::string branch;
  // Anything that CommitGraph::Resolve takes.
  std::string commit;
  std::string environment;
  int pull_request = 0;
  // Whether runs of a tree with uncommitted changes count beside clean ones.
  bool dirty = false;
};

class Source {
 public:
  // Revisions by the name of a branch or of an environment.
  using Tips = std::map<std::string, std::string>;

  struct Branches {
    std::string default_branch;
    Tips tips;
  };

  virtual ~Source() = default;

  // Each branch's newest measured commit.
  virtual absl::StatusOr<Branches> ListBranches() = 0;

  // The newest commit that each environment measured on `choice.branch`, up to
  // `choice.commit` if that is set. Only `choice.environment`, if that is.
  virtual absl::StatusOr<Tips> ListEnvironments(const Choice& choice) = 0;

  // The runs that have the commit, pull request and environment of `choice`,
  // where it names them. They may lack their measurements.
  virtual absl::StatusOr<model::Runs> ListRuns(const Choice& choice) = 0;

  // Gives a listed run its measurements and its own commit's time.
  virtual absl::Status Complete(v1::Run& run) = 0;
};

}  // namespace benchwatch::survey

#endif  // CORE_SURVEY_SOURCE_H_
