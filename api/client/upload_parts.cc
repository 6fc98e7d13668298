#include "api/client/upload_parts.h"

#include "google/protobuf/field_mask.pb.h"
#include "google/protobuf/util/field_mask_util.h"

namespace benchwatch::client {
namespace {

using google::protobuf::util::FieldMaskUtil;

// Every field of a run but its measurements, which are too many to copy.
google::protobuf::FieldMask RunHeaderMask() {
  google::protobuf::FieldMask mask;
  const google::protobuf::Descriptor& run = *v1::Run::descriptor();
  for (int i = 0; i < run.field_count(); ++i) {
    if (run.field(i)->number() != v1::Run::kMeasurementsFieldNumber) {
      mask.add_paths(run.field(i)->name());
    }
  }
  return mask;
}

}  // namespace

std::vector<RunSpan> MakeBatches(RunSpan runs) {
  constexpr size_t kBatchRuns = 1000;
  constexpr size_t kBatchBytes = 16 << 20;
  // Sizing a run takes as long as writing it.
  if (runs.size() == 1) return {runs};
  std::vector<RunSpan> batches;
  int measurements = 0;
  size_t bytes = 0;
  for (const v1::Run* const& run : runs) {
    const size_t size = run->ByteSizeLong();
    if (batches.empty() || batches.back().size() == kBatchRuns ||
        bytes + size > kBatchBytes ||
        measurements + run->measurements_size() > kBatchMeasurements) {
      batches.emplace_back(&run, 0);
      measurements = 0;
      bytes = 0;
    }
    batches.back() = {batches.back().data(), batches.back().size() + 1};
    measurements += run->measurements_size();
    bytes += size;
  }
  return batches;
}

void ForEachUploadPart(
    const std::string& project, RunSpan runs, bool more_follows,
    absl::FunctionRef<bool(const v1::UploadRunsRequest&)> send) {
  const google::protobuf::FieldMask header = RunHeaderMask();
  v1::UploadRunsRequest part;
  part.set_project(project);
  part.set_more_follows(more_follows);
  const auto send_and_clear = [&] {
    const bool sent = send(part);
    part.mutable_measurements()->UnsafeArenaExtractSubrange(
        0, part.measurements_size(), nullptr);
    part.Clear();
    return sent;
  };
  for (size_t i = 0; i < runs.size(); ++i) {
    FieldMaskUtil::MergeMessageTo(*runs[i], header, {}, part.mutable_run());
    size_t bytes = 0;
    for (const v1::Measurement& measurement : runs[i]->measurements()) {
      const size_t size = measurement.ByteSizeLong();
      if (bytes > 0 && bytes + size > kUploadPartBytes) {
        if (!send_and_clear()) return;
        bytes = 0;
      }
      // Lent, as a copy would cost more than the sending. Nothing changes it.
      part.mutable_measurements()->UnsafeArenaAddAllocated(
          const_cast<v1::Measurement*>(&measurement));
      bytes += size;
    }
    part.set_complete(i + 1 == runs.size());
    if (!send_and_clear()) return;
  }
}

}  // namespace benchwatch::client
