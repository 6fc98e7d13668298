// Request ids, which make a retry or a repeated import a no-op.
#ifndef CORE_MODEL_REQUEST_ID_H_
#define CORE_MODEL_REQUEST_ID_H_

#include <string>

#include "benchwatch/v1/run.pb.h"

namespace benchwatch::model {

// Covers what a normalised run says: its commit, branch, pull request,
// environment, job, build, attempt, shard, labels and measurements in any
// order. It leaves out what may differ when the same file is sent again: the
// start time, ancestry, links, hardware and recorded variables.
std::string ContentDigest(const v1::Run& run);

// Gives each normalised run that has no request id one from its content. Equal
// rows of one history are reruns, and get different ids.
void AssignRequestIds(google::protobuf::RepeatedPtrField<v1::Run>* runs);

}  // namespace benchwatch::model

#endif  // CORE_MODEL_REQUEST_ID_H_
