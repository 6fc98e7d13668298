// github-action-benchmark's list of results. Each gets the name that the tool's
// own reader gives it, so that the tool's files continue an imported history.
#ifndef CORE_FORMATS_READERS_ACTION_BENCHES_H_
#define CORE_FORMATS_READERS_ACTION_BENCHES_H_

#include "absl/strings/string_view.h"
#include "core/formats/collector.h"
#include "core/formats/syntax/json.h"

namespace benchwatch::formats {

// `tool` is the action's word for it. `shared` has the suite and the direction.
void ReadActionBenches(absl::string_view tool, const Json& benches,
                       const Name& shared, Collector& out);

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_READERS_ACTION_BENCHES_H_
