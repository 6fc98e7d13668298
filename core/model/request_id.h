// Request ids, which make a retry or a repeated import a no-op.
#ifndef CORE_MODEL_REQUEST_ID_H_
#define CORE_MODEL_REQUEST_ID_H_

#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "benchwatch/v1/run.pb.h"
#include "core/model/series_keys.h"

namespace benchwatch::model {

// Covers what a normalised run says: its commit, branch, pull request,
// environment, job, build, attempt, shard, labels and measurements in any
// order. It leaves out what may differ when the same file is sent again: the
// start time, ancestry, links, hardware and recorded variables.
std::string ContentDigest(const v1::Run& run);

// The same for a run whose measurements are kept apart from its `header`.
using MeasurementAt = absl::FunctionRef<const v1::Measurement&(int index)>;
std::string ContentDigest(const v1::Run& header, const SeriesKeys& keys,
                          MeasurementAt measurement_at);

// Makes the request ids of runs that are sent together. Equal rows of one
// history are reruns, and get different ids.
class RequestIdMaker {
 public:
  std::string Next(const std::string& content_digest);

 private:
  absl::flat_hash_map<std::string, int> seen_;
};

// Gives each normalised run that has no request id one from its content.
void AssignRequestIds(google::protobuf::RepeatedPtrField<v1::Run>* runs);

}  // namespace benchwatch::model

#endif  // CORE_MODEL_REQUEST_ID_H_
