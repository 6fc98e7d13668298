// Jobs that measure only a part of their benchmarks at each commit.
#ifndef CORE_QUERY_SELECTIVE_JOBS_H_
#define CORE_QUERY_SELECTIVE_JOBS_H_

#include <set>
#include <string>

#include "absl/types/span.h"
#include "core/model/history.h"
#include "core/query/run_entry.h"

namespace benchwatch::query {

// The jobs of `timeline` that choose what they measure, as a monorepo's does by
// the paths that changed. What such a job leaves out is neither missing nor
// silent. A job counts as selective if a fifth of its series disappear and come
// back. Such returns must be frequent, or else follow a pause of three runs,
// either twice or at the newest commit.
std::set<std::string> FindSelectiveJobs(absl::Span<const RunEntry> entries,
                                        const model::Timeline& timeline);

}  // namespace benchwatch::query

#endif  // CORE_QUERY_SELECTIVE_JOBS_H_
