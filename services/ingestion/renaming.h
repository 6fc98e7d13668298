// Renames environments and projects, in all that names them.
#ifndef SERVICES_INGESTION_RENAMING_H_
#define SERVICES_INGESTION_RENAMING_H_

#include "absl/status/statusor.h"
#include "benchwatch/v1/curation.pb.h"
#include "services/runtime/caller.h"
#include "services/runtime/runtime.h"

namespace benchwatch::ingestion {

// As the RPCs of these names.
absl::StatusOr<v1::RenameEnvironmentResponse> RenameEnvironment(
    runtime::Runtime& runtime, const v1::RenameEnvironmentRequest& request);
absl::StatusOr<v1::RenameProjectResponse> RenameProject(
    runtime::Runtime& runtime, const runtime::Caller& caller,
    const v1::RenameProjectRequest& request);

}  // namespace benchwatch::ingestion

#endif  // SERVICES_INGESTION_RENAMING_H_
