// `compare BASE HEAD`: what two sets of files mean as a store and a head.
#ifndef CORE_QUERY_COMPARE_FILES_H_
#define CORE_QUERY_COMPARE_FILES_H_

#include "absl/status/statusor.h"
#include "core/analysis/compare/compare.h"

namespace benchwatch::query {

// Takes all of `head` as reruns. `base` is a history, or else one result or its
// repeats. Two single environments are compared whatever their names. Both must
// be normalised.
absl::StatusOr<v1::Comparison> CompareFiles(
    model::Runs base, model::Runs head,
    const analysis::CompareOptions& options);

}  // namespace benchwatch::query

#endif  // CORE_QUERY_COMPARE_FILES_H_
