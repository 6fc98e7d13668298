// The legs of a CI matrix measure different things under the same names, and
// differ only in their job's name.
#ifndef CORE_QUERY_MATRIX_LEGS_H_
#define CORE_QUERY_MATRIX_LEGS_H_

#include <functional>
#include <map>
#include <string>

#include "absl/types/span.h"
#include "core/model/history.h"
#include "core/query/run_entry.h"

namespace benchwatch::query {

// The parameters that tell the series of legs, and of shards, apart.
inline constexpr char kLegParameter[] = "ci_job";
inline constexpr char kShardParameter[] = "shard";

struct Leg {
  // The job's newest name.
  std::string name;
  // The series that another job of the same build reports too.
  IdSet series;
};

// By the name of a job, present or former.
using Legs = std::map<std::string, Leg, std::less<>>;

// The jobs that reported one series side by side at some commit of `timeline`,
// whose rows are places in `entries`.
Legs FindLegs(absl::Span<const RunEntry> entries,
              const model::Timeline& timeline);

// The series that several shards of one job reported side by side, such as each
// shard's total time.
IdSet FindSeriesOfEachShard(absl::Span<const RunEntry> entries,
                            const model::Timeline& timeline);

}  // namespace benchwatch::query

#endif  // CORE_QUERY_MATRIX_LEGS_H_
