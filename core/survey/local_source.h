// Runs that were read from files, answering as a server would.
#ifndef CORE_SURVEY_LOCAL_SOURCE_H_
#define CORE_SURVEY_LOCAL_SOURCE_H_

#include <string>

#include "core/model/commit_graph.h"
#include "core/model/history.h"
#include "core/survey/source.h"

namespace benchwatch::survey {

class LocalSource : public Source {
 public:
  // `runs` must outlive it.
  explicit LocalSource(const model::Runs& runs);

  absl::StatusOr<Branches> ListBranches() override;
  absl::StatusOr<Tips> ListEnvironments(const Choice& choice) override;
  absl::StatusOr<model::Runs> ListRuns(const Choice& choice) override;
  absl::Status Complete(v1::Run& /*run*/) override { return absl::OkStatus(); }

 private:
  const model::Runs& runs_;
  std::string default_branch_;
  model::CommitGraph graph_;
};

}  // namespace benchwatch::survey

#endif  // CORE_SURVEY_LOCAL_SOURCE_H_
