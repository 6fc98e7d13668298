// Giving results the commit, the job and the machine that they came from.
#ifndef CLIENTS_CLI_SUBMIT_STAMP_H_
#define CLIENTS_CLI_SUBMIT_STAMP_H_

#include "absl/status/status.h"
#include "benchwatch/v1/run.pb.h"
#include "clients/ci/context.h"

namespace benchwatch::cli {

// `flags`, and where they are silent, what a result file says of its run.
ci::Overrides WithFactsOf(const v1::Run& run, ci::Overrides flags);

// Makes `run` one of `context`. It keeps its measurements, and whatever else it
// knows better than the machine that sends it.
void Stamp(const v1::Run& context, v1::Run* run);

// A saved run keeps its context, except for the branch and the pull request
// where flags give them: the job that sends a fork's run need not trust it.
// --commit must then be the run's commit or its pull request's head.
absl::Status Restamp(const ci::Overrides& flags, v1::Run* run);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_SUBMIT_STAMP_H_
