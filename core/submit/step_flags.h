// Recording a CI step that failed or was killed.
#ifndef CORE_SUBMIT_STEP_FLAGS_H_
#define CORE_SUBMIT_STEP_FLAGS_H_

#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "benchwatch/v1/run.pb.h"
#include "core/flags/flags.h"
#include "core/model/history.h"

namespace benchwatch::submit {

struct StepFlags {
  // --status and --limit.
  void AddFlags(Flags& flags);
  absl::Status Check() const;

  // True if the flags tell of a step, whose name --name then gives.
  bool given() const { return status != v1::STATUS_UNSPECIFIED; }
  // Such a step may have left a file empty, cut off or unwritten, which must
  // not keep its end from being recorded.
  bool unfinished() const;

  // One run of whatever results the step left, and of its end, in the series
  // that `benchwatch run` would give it. `name` may be empty.
  model::Runs WithItsEnd(const model::Runs& left,
                         const std::string& name) const;

  v1::Status status = v1::STATUS_UNSPECIFIED;
  absl::Duration limit;
};

}  // namespace benchwatch::submit

#endif  // CORE_SUBMIT_STEP_FLAGS_H_
