// The flags that say how to read a result file.
#ifndef CORE_SUBMIT_INPUT_FLAGS_H_
#define CORE_SUBMIT_INPUT_FLAGS_H_

#include "core/flags/flags.h"
#include "core/formats/read.h"

namespace benchwatch::submit {

// --format, --unit, --better, --pattern, --start-pattern and --end-pattern.
void AddInputFlags(Flags& flags, formats::ReadOptions* options);

}  // namespace benchwatch::submit

#endif  // CORE_SUBMIT_INPUT_FLAGS_H_
