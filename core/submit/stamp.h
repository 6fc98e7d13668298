// Giving results the commit, the job and the machine that they came from.
#ifndef CORE_SUBMIT_STAMP_H_
#define CORE_SUBMIT_STAMP_H_

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "benchwatch/v1/run.pb.h"
#include "core/model/history.h"
#include "core/secrets/secrets.h"
#include "core/submit/overrides.h"
#include "core/submit/run_flags.h"

namespace benchwatch::submit {

// True for a run that has all that a server needs, as a saved one has.
bool IsReadyToSend(const v1::Run& run);

// An error if the runs that are not ready to send are of several commits.
absl::Status RefuseHistory(const model::Runs& runs);

// `flags`, and where they are silent, what a result file says of its run.
Overrides WithFactsOf(const v1::Run& run, Overrides flags);

// Makes a run without measurements from what the flags and the file say.
using ContextFinder =
    absl::FunctionRef<absl::StatusOr<v1::Run>(const Overrides&)>;

// Gives `run` its context unless it is ready to send, applies the flags, and
// validates it.
absl::Status CompleteRun(const RunFlags& flags, const secrets::Masker& masker,
                         ContextFinder find_context, v1::Run& run);

}  // namespace benchwatch::submit

#endif  // CORE_SUBMIT_STAMP_H_
