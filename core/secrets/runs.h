// Keeping secrets out of stored runs.
#ifndef CORE_SECRETS_RUNS_H_
#define CORE_SECRETS_RUNS_H_

#include "benchwatch/v1/run.pb.h"
#include "core/secrets/secrets.h"

namespace benchwatch::secrets {

// Masks the output.
void MaskTrial(const Masker& masker, v1::Trial& trial);

// Masks the trials' output, the series' names, the job, the links, the labels
// and the variables.
void MaskRun(const Masker& masker, v1::Run& run);

}  // namespace benchwatch::secrets

#endif  // CORE_SECRETS_RUNS_H_
