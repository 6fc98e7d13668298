// Loads the newest values of series, for their sweeps.
#ifndef CORE_PAGES_SWEEP_LOADER_H_
#define CORE_PAGES_SWEEP_LOADER_H_

#include <string>

#include "absl/status/statusor.h"
#include "core/pages/source.h"

namespace benchwatch::pages {

// All that share the suite and the swept name of `member`, in any environment,
// and its metric if it has one. Each has its newest point.
absl::StatusOr<v1::ListHistoriesResponse> LoadSweep(Source& source,
                                                    const v1::Series& member);

// The same for a project's first series that have the words of `find`.
absl::StatusOr<v1::ListHistoriesResponse> LoadSweeps(Source& source,
                                                     const std::string& find);

}  // namespace benchwatch::pages

#endif  // CORE_PAGES_SWEEP_LOADER_H_
