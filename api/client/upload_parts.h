// Cutting runs into uploads, and those into messages.
#ifndef API_CLIENT_UPLOAD_PARTS_H_
#define API_CLIENT_UPLOAD_PARTS_H_

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "benchwatch/v1/ingestion.pb.h"

namespace benchwatch::client {

using RunSpan = absl::Span<const v1::Run* const>;

inline constexpr int kBatchMeasurements = 20'000;
// Small, so that the server parses one part while the next is being written.
inline constexpr size_t kUploadPartBytes = 128 << 10;

// Uploads that keep the server's transactions short. Only a batch of one run
// exceeds kBatchMeasurements.
std::vector<RunSpan> MakeBatches(RunSpan runs);

// Calls `send` with each part in turn, until it returns false. A part exceeds
// kUploadPartBytes only by its run's header, or where one measurement does.
void ForEachUploadPart(
    const std::string& project, RunSpan runs, bool more_follows,
    absl::FunctionRef<bool(const v1::UploadRunsRequest&)> send);

}  // namespace benchwatch::client

#endif  // API_CLIENT_UPLOAD_PARTS_H_
