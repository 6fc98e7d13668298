// What runs from files say of their commits, for a report with no history.
#ifndef CORE_PAGES_RUN_COMMITS_H_
#define CORE_PAGES_RUN_COMMITS_H_

#include "absl/status/statusor.h"
#include "core/model/history.h"
#include "core/pages/source.h"

namespace benchwatch::pages {

class RunCommits final : public CommitSource {
 public:
  // Copies their commits and ancestries.
  void Add(const model::Runs& runs);

  absl::StatusOr<v1::DescribeCommitsResponse> DescribeCommits(
      const v1::DescribeCommitsRequest& request) override;

 private:
  model::Runs outlines_;
};

}  // namespace benchwatch::pages

#endif  // CORE_PAGES_RUN_COMMITS_H_
