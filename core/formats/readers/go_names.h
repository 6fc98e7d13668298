// The names that Go's results get, in its own output and in a data.js.
#ifndef CORE_FORMATS_READERS_GO_NAMES_H_
#define CORE_FORMATS_READERS_GO_NAMES_H_

#include "absl/strings/string_view.h"
#include "core/formats/collector.h"

namespace benchwatch::formats {

// The time of the benchmark that Go prints as `printed`. The "-8" of
// "BenchmarkSort-8" becomes the parameter "procs".
Name GoTime(absl::string_view package, absl::string_view printed);

// The same benchmark's metric that Go prints with `unit`.
Name GoMetric(const Name& time, absl::string_view unit);

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_READERS_GO_NAMES_H_
