// Finds the commit that a head is judged against.
#ifndef CORE_QUERY_BASE_H_
#define CORE_QUERY_BASE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/query/lineage.h"
#include "core/query/run_store.h"

namespace benchwatch::query {

// What a head builds on.
struct Base {
  // The base, measured or not, and its ancestors.
  Lineage lineage;
  // The head's own commits, which follow those, as far as they are known.
  std::vector<v1::Commit> own_commits;
  // The branch that the head is judged against.
  std::string branch;
  // All that the head's environment measured up to the base.
  model::Timeline past;
  // Whether the pull request or the caller named the base.
  bool named = false;

  // How many commits `revision` lies before the base; 0 if that is not known.
  int DistanceTo(absl::string_view revision) const;
  // The base, if it is known and has no results while an ancestor has.
  std::string UnmeasuredCommit() const;
};

// `head` holds the repeats of one environment. Its base is
//  - `base_revision`, unless that is empty;
//  - for a pull request, the base that it names, else the merge base with its
//    target. Where that is the head of another pull request, as in a stack,
//    that one's runs are the base's;
//  - for uncommitted changes, the commit that they were made on;
//  - on a tracked branch, the parent, or the commit itself on an earlier night;
//  - on any other branch, the commit where that left a tracked one.
absl::StatusOr<Base> FindBase(RunStore& store, const model::Timeline& head,
                              const std::string& base_revision);

}  // namespace benchwatch::query

#endif  // CORE_QUERY_BASE_H_
