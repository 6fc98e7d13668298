// What can be told of a request without parsing it.
#ifndef SERVICES_RUNTIME_RAW_REQUEST_H_
#define SERVICES_RUNTIME_RAW_REQUEST_H_

#include <string>

#include "absl/status/statusor.h"
#include "google/protobuf/descriptor.h"
#include "grpcpp/support/byte_buffer.h"

namespace benchwatch::runtime {

struct RequestLimit {
  const google::protobuf::Descriptor* type;
  int mebibytes;
};

// Refuses a request that is too long, or has so many fields that parsing them
// would take far more memory than its length suggests.
absl::Status RequireRequestFits(const RequestLimit& limit,
                                grpc::ByteBuffer request);

// Field 1, as a parser would read it: the last one counts.
absl::StatusOr<std::string> ProjectOfRequest(grpc::ByteBuffer request);

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_RAW_REQUEST_H_
