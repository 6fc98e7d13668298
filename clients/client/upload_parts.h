// Cutting runs into the messages of an upload.
#ifndef CLIENTS_CLIENT_UPLOAD_PARTS_H_
#define CLIENTS_CLIENT_UPLOAD_PARTS_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "benchwatch/v1/ingestion.pb.h"

namespace benchwatch::client {

inline constexpr size_t kUploadPartBytes = 1 << 20;

// Calls `send` with each part in turn, until it returns false. A part exceeds
// kUploadPartBytes only by its run's header, or where one measurement does.
void ForEachUploadPart(
    const std::string& project, absl::Span<const v1::Run* const> runs,
    absl::FunctionRef<bool(const v1::UploadRunsRequest&)> send);

}  // namespace benchwatch::client

#endif  // CLIENTS_CLIENT_UPLOAD_PARTS_H_
