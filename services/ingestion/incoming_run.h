// One run of an upload, on its way to the form in which it is stored.
#ifndef SERVICES_INGESTION_INCOMING_RUN_H_
#define SERVICES_INGESTION_INCOMING_RUN_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "benchwatch/v1/ingestion.pb.h"
#include "core/model/name_index.h"
#include "core/model/normalize.h"
#include "core/model/validate.h"
#include "storage/runs/new_run.h"

namespace benchwatch::ingestion {

// Each measurement is checked, normalised and encoded as it arrives. It is then
// still in the processor's cache, and the client is still sending the rest.
class IncomingRun {
 public:
  // `run` may hold its first measurements.
  explicit IncomingRun(v1::Run run);

  // Finish reports the first fault.
  void Add(v1::Measurement& measurement);

  // The valid, normalised run. Fills in the receipt's count and warnings.
  absl::StatusOr<storage::NewRun> Finish(v1::Receipt& receipt) &&;

 private:
  // The rare steps that change the list of series: puts names in their normal
  // form, merges the series that came twice, and drops empty measurements.
  absl::Status NormalizeWhole();

  storage::NewRun run_;
  absl::Status fault_;
  std::vector<std::string> warnings_;
  model::MeasurementValidator validator_;
  model::MeasurementNormalizer normalizer_;
  model::NameIndex series_;
  bool needs_whole_ = false;
};

}  // namespace benchwatch::ingestion

#endif  // SERVICES_INGESTION_INCOMING_RUN_H_
