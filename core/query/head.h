// Chooses the runs that a comparison is to judge.
#ifndef CORE_QUERY_HEAD_H_
#define CORE_QUERY_HEAD_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/statistics.pb.h"
#include "core/query/index.h"

namespace benchwatch::query {

struct Head {
  // Rows of the index, of any environments. Empty if all were excluded.
  std::vector<int> rows;
  // Where one run is judged: the other shards of its job.
  std::vector<int> other_shards;
  // As RunEntry::head_commit.
  std::string commit;
  // 0 if it is none.
  int pull_request = 0;
};

// The runs that the request names, with their reruns. NotFound if there never
// were any.
absl::StatusOr<Head> ChooseHead(const Index& index,
                                const v1::CompareRequest& request);

// True for a run of a commit that GitHub's merge queue made of a pull request.
inline bool IsInMergeQueue(const v1::Run& run) {
  return run.branch().starts_with("gh-readonly-queue/");
}

}  // namespace benchwatch::query

#endif  // CORE_QUERY_HEAD_H_
