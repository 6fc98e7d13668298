// From a comparison to its report and its exit status.
#ifndef CLIENTS_CLI_SUBMIT_GATE_H_
#define CLIENTS_CLI_SUBMIT_GATE_H_

#include "absl/status/statusor.h"
#include "benchwatch/v1/comparison.pb.h"
#include "clients/cli/command.h"
#include "clients/cli/flags/flags.h"
#include "clients/cli/session.h"

namespace benchwatch::cli {

struct Gate {
  // --strict, --advisory and --all.
  void AddFlags(Flags& flags);

  // Prints the comparison, and adds it to the step summary on GitHub Actions.
  ExitStatus Report(const v1::Comparison& comparison, Session& session) const;

  // `failure` as it is, unless --advisory makes an outage a warning.
  absl::StatusOr<ExitStatus> Fail(const absl::Status& failure,
                                  Session& session) const;

  bool strict = false;
  bool advisory = false;
  bool all_rows = false;
};

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_SUBMIT_GATE_H_
