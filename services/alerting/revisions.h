// Asks the forge for the commit of a tag that no run has reported.
#ifndef SERVICES_ALERTING_REVISIONS_H_
#define SERVICES_ALERTING_REVISIONS_H_

#include <map>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "benchwatch/v1/alerting.pb.h"
#include "services/alerting/credential.h"
#include "services/runtime/runtime.h"

namespace benchwatch::alerting {

// Anyone who may read a project can cause a look-up, and comments need the same
// quota of requests. So each project gets only a few, and keeps their results
// for some minutes. Thread-safe.
class RevisionResolver {
 public:
  RevisionResolver(runtime::Runtime& runtime, InstallationTokens& tokens)
      : runtime_(runtime), tokens_(tokens) {}

  absl::Status Resolve(const v1::ResolveRevisionRequest& request,
                       v1::ResolveRevisionResponse* response);

 private:
  struct Recent {
    int look_ups = 0;
    // By name.
    std::map<std::string, std::string> commits;
  };

  // The commit if it is known, and empty if a look-up may be made.
  absl::StatusOr<std::string> RecallOrAdmit(
      const v1::ResolveRevisionRequest& request);

  runtime::Runtime& runtime_;
  InstallationTokens& tokens_;
  absl::Mutex mutex_;
  absl::Time period_end_ ABSL_GUARDED_BY(mutex_);
  // By project, since the period began.
  std::map<std::string, Recent> recent_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_REVISIONS_H_
