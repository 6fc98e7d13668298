// Chooses the stored runs that a comparison is to judge.
#ifndef SERVICES_STATISTICS_COMPARISON_HEAD_H_
#define SERVICES_STATISTICS_COMPARISON_HEAD_H_

#include <string>

#include "absl/status/statusor.h"
#include "benchwatch/v1/statistics.pb.h"
#include "core/model/history.h"
#include "storage/database.h"
#include "storage/line_reader.h"

namespace benchwatch::statistics {

struct Head {
  // As storage::ListRuns gives them. Empty if all were excluded.
  model::Runs runs;
  // Where one run is judged: the other shards of its job.
  model::Runs other_shards;
  // For a pull request its newest commit, which CI may have merged to measure.
  std::string commit;
  // 0 if it is none.
  int pull_request = 0;
};

// NotFound if it never had results.
absl::StatusOr<Head> ChooseHead(storage::Transaction& transaction,
                                int64_t project_id, storage::LineReader& lines,
                                const v1::CompareRequest& request);

// What Head::commit is for the head that `run` measured.
const std::string& HeadCommitOf(const v1::Run& run);

}  // namespace benchwatch::statistics

#endif  // SERVICES_STATISTICS_COMPARISON_HEAD_H_
