// Notices benchmarks whose names differ in every run, and so get no history.
#ifndef CORE_QUERY_CHANGING_NAMES_H_
#define CORE_QUERY_CHANGING_NAMES_H_

#include <optional>
#include <string>

#include "core/query/index.h"

namespace benchwatch::query {

// Whether a run with that many series, of which `new_count` were never reported
// before, is worth the call below.
inline bool AreMostNamesNew(int64_t new_count, int64_t count) {
  return 2 * new_count > count;
}

// A warning with the remedy, if most names were new in the run at `row`, and
// also when its job measured each of the two commits before.
std::optional<std::string> WarnOfChangingNames(const Index& index, int row);

}  // namespace benchwatch::query

#endif  // CORE_QUERY_CHANGING_NAMES_H_
