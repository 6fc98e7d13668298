// A branch on which commits were measured on several nights, for the detector.
#ifndef CORE_QUERY_NIGHTLY_HISTORY_H_
#define CORE_QUERY_NIGHTLY_HISTORY_H_

#include <optional>
#include <vector>

#include "benchwatch/v1/finding.pb.h"
#include "core/query/index.h"

namespace benchwatch::query {

// The detector places a change between two commits. So that it can place one
// between two nights, each later night of a commit gets a name and a place in
// the first-parent history, as if it were a commit.
class NightlyHistory {
 public:
  // `branch` must outlive it.
  explicit NightlyHistory(const BranchHistory& branch);

  const model::FirstParentHistory& first_parents() const {
    return (own_ ? *own_ : branch_).first_parents;
  }
  const std::vector<model::Timeline>& timelines() const {
    return (own_ ? *own_ : branch_).timelines;
  }

  // Puts real commits in place of those names, and sets `rerun_time` where no
  // commit can be the cause.
  void NameCommits(v1::Finding& finding) const;
  void NameCommits(v1::Incident& incident) const;

 private:
  template <typename Change>
  void NameRange(Change& change) const;

  const BranchHistory& branch_;
  // Unset if no commit has several nights.
  std::optional<BranchHistory> own_;
};

}  // namespace benchwatch::query

#endif  // CORE_QUERY_NIGHTLY_HISTORY_H_
