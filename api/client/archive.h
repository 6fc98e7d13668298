// A whole project as a file: one ArchiveRecord a line, as JSON.
#ifndef API_CLIENT_ARCHIVE_H_
#define API_CLIENT_ARCHIVE_H_

#include <ostream>
#include <string>

#include "absl/status/statusor.h"
#include "api/client/client.h"
#include "benchwatch/v1/transfer.pb.h"

namespace benchwatch::client {

// After a failure, what was written lacks its last record and imports nowhere.
absl::Status ExportArchive(Client& server, std::ostream& out);

// Only its numbers: a line for each measurement.
absl::Status ExportCsv(Client& server, std::ostream& out);

// Whether the regular file at `path` begins as an archive does, gzipped or not.
bool IsArchive(const std::string& path);

absl::StatusOr<v1::ImportProjectResponse> ImportArchive(
    Client& server, const std::string& path);

}  // namespace benchwatch::client

#endif  // API_CLIENT_ARCHIVE_H_
