// Holds a stream between the database and a client, so that no transaction
// waits for the network.
#ifndef SERVICES_INGESTION_SPOOL_H_
#define SERVICES_INGESTION_SPOOL_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/model/unnamed_file.h"

namespace benchwatch::ingestion {

// A list of byte strings in a temporary file.
class Spool {
 public:
  static absl::StatusOr<Spool> Create();

  absl::Status Add(absl::string_view item);
  // From the first item on, as often as wanted. Nothing may be added
  // afterwards.
  absl::Status ForEach(
      absl::FunctionRef<absl::Status(const std::string&)> visit);

 private:
  explicit Spool(model::OpenFile file) : file_(std::move(file)) {}

  model::OpenFile file_;
};

}  // namespace benchwatch::ingestion

#endif  // SERVICES_INGESTION_SPOOL_H_
