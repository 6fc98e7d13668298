// Which series kept their level across a commit. The head's own values have no
// say in that: to pass over the commits that look slow would hide the false
// alarms.
#ifndef CORE_BACKTEST_LEVELS_H_
#define CORE_BACKTEST_LEVELS_H_

#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "core/backtest/plan.h"
#include "core/model/series.h"
#include "core/query/run_store.h"

namespace benchwatch::backtest {

// Identifies a Series or a Row among those of all environments.
template <typename Named>
std::string KeyOf(const Named& named) {
  return absl::StrCat(named.environment(), absl::string_view("\0", 1),
                      model::SeriesKey(named));
}

// Their keys.
absl::StatusOr<absl::flat_hash_set<std::string>> FindUnchangedSeries(
    query::RunStore& store, const PlannedCommit& commit);

}  // namespace benchwatch::backtest

#endif  // CORE_BACKTEST_LEVELS_H_
