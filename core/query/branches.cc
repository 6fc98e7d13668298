#include "core/query/branches.h"

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "core/model/times.h"

namespace benchwatch::query {

bool ListBranches(const Index& index, int64_t offset, int count,
                  v1::ListBranchesResponse& response) {
  // The newest run of each branch, and of each commit.
  absl::flat_hash_map<std::string, absl::Time> of_branch;
  absl::flat_hash_map<absl::string_view, absl::Time> of_commit;
  for (const RunEntry& entry : index.runs()) {
    if (!entry.enters_history) continue;
    for (absl::Time* newest :
         {&of_branch[index.BranchOrDefault(entry.run->branch())],
          &of_commit[entry.commit]}) {
      *newest = std::max(*newest, model::FromProto(entry.run->start_time()));
    }
  }
  std::vector<std::string> names = index.graph().Branches();
  std::ranges::stable_sort(names, std::greater(), [&](const std::string& name) {
    return of_branch.at(name);
  });
  for (size_t i = offset; i < names.size(); ++i) {
    if (response.branches_size() == count) return true;
    v1::Branch& branch = *response.add_branches();
    branch.set_name(names[i]);
    branch.set_is_default(names[i] == index.graph().default_branch());
    branch.set_tracked(index.Tracks(names[i]));
    *branch.mutable_commit() = *index.graph().Tip(names[i]);
    *branch.mutable_run_time() =
        model::ToProto(of_commit.at(branch.commit().revision()));
  }
  return false;
}

}  // namespace benchwatch::query
