// Where PostgreSQL's server programs are, which is usually not on PATH.
#ifndef STORAGE_EMBEDDED_POSTGRES_PROGRAMS_H_
#define STORAGE_EMBEDDED_POSTGRES_PROGRAMS_H_

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

namespace benchwatch::storage {

// The folder that holds `postgres` and `initdb`: BENCHWATCH_POSTGRES_BIN, else
// the distribution's for `major_version` (the newest if that is empty), else
// one on PATH.
absl::StatusOr<std::filesystem::path> FindPostgresPrograms(
    const std::string& major_version);

}  // namespace benchwatch::storage

#endif  // STORAGE_EMBEDDED_POSTGRES_PROGRAMS_H_
