// What becomes of an input that has bytes which are not UTF-8. They cost no
// result unless they stand in a name, which would then start a new series.
#ifndef CORE_FORMATS_STRAY_BYTES_H_
#define CORE_FORMATS_STRAY_BYTES_H_

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "benchwatch/v1/run.pb.h"

namespace benchwatch::formats {

// `read` is the outcome of reading such an input, with U+FFFD for each stray
// byte, and `where` names their lines. Adds the cause and the remedy to the
// error or the warnings, and fails if a name has a stray byte.
absl::StatusOr<v1::Results> ReportStrayBytes(absl::string_view where,
                                             absl::StatusOr<v1::Results> read);

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_STRAY_BYTES_H_
