// Finds out which format an input is in by reading it, once.
#ifndef CORE_FORMATS_DETECTION_H_
#define CORE_FORMATS_DETECTION_H_

#include <istream>

#include "absl/status/statusor.h"
#include "benchwatch/v1/run.pb.h"
#include "core/formats/completion.h"
#include "core/formats/read.h"

namespace benchwatch::formats {

// The runs as their readers left them: not yet normalised or checked.
// If there is a `packed`, a table's runs may go there instead of to the
// results.
absl::StatusOr<v1::Results> DetectAndRead(std::istream& input,
                                          const ReadOptions& options,
                                          PackedPart* packed);

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_DETECTION_H_
