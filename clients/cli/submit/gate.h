// From a comparison to its report and its exit status.
#ifndef CLIENTS_CLI_SUBMIT_GATE_H_
#define CLIENTS_CLI_SUBMIT_GATE_H_

#include "absl/status/statusor.h"
#include "benchwatch/v1/comparison.pb.h"
#include "clients/cli/command.h"
#include "clients/cli/session.h"
#include "core/report/forge_links.h"
#include "core/submit/gate_flags.h"

namespace benchwatch::cli {

struct Gate : submit::GateFlags {
  // Prints the comparison, and adds it to the step summary on GitHub Actions.
  // `links` serves Markdown.
  ExitStatus Report(const v1::Comparison& comparison, Session& session,
                    const report::ForgeLinks& links = {}) const;

  // `failure` as it is, unless --advisory makes an outage a warning.
  absl::StatusOr<ExitStatus> Fail(const absl::Status& failure,
                                  Session& session) const;
};

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_SUBMIT_GATE_H_
