// Room for what is too large to keep in memory while a client is slow.
#ifndef SERVICES_RUNTIME_TEMPORARY_FILE_H_
#define SERVICES_RUNTIME_TEMPORARY_FILE_H_

#include "absl/status/statusor.h"
#include "core/model/unnamed_file.h"

namespace benchwatch::runtime {

// A file without a name: in $TMPDIR or /tmp, or in memory where that cannot be
// written.
absl::StatusOr<model::OpenFile> OpenTemporaryFile();

// The error after a read or write of such a file has set errno.
absl::Status TemporaryFileFailure();

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_TEMPORARY_FILE_H_
