// Reports that no reader takes, of tools that can write one that is read.
#ifndef CORE_FORMATS_HINTS_H_
#define CORE_FORMATS_HINTS_H_

#include "core/formats/collector.h"
#include "core/formats/syntax/lines.h"

namespace benchwatch::formats {

// If `line` heads such a report, gives `out` a hint that names the tool's flag.
void HintAtToolFlag(const Line& line, Collector& out);

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_HINTS_H_
