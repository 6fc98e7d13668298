// A whole project as a file: one ArchiveRecord a line, as JSON.
#ifndef CLIENTS_CLIENT_ARCHIVE_H_
#define CLIENTS_CLIENT_ARCHIVE_H_

#include <ostream>
#include <string>

#include "absl/status/statusor.h"
#include "benchwatch/v1/transfer.pb.h"
#include "clients/client/client.h"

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

#endif  // CLIENTS_CLIENT_ARCHIVE_H_
