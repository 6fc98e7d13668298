// Reports of well-known tools that no reader takes, and what to do instead.
#ifndef CORE_FORMATS_HINTS_H_
#define CORE_FORMATS_HINTS_H_

#include "core/formats/collector.h"
#include "core/formats/syntax/json.h"
#include "core/formats/syntax/lines.h"

namespace benchwatch::formats {

// If `line` is typical of such a report, gives `out` a hint that names the tool
// and its flag.
void HintAtToolFlag(const Line& line, Collector& out);

// The same for a JSON document.
void HintAtToolFlag(const Json& root, Collector& out);

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_HINTS_H_
