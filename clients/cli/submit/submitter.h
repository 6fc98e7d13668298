// All that `submit` does once it has results, for any command that has some.
#ifndef CLIENTS_CLI_SUBMIT_SUBMITTER_H_
#define CLIENTS_CLI_SUBMIT_SUBMITTER_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "api/client/verdict.h"
#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/ingestion.pb.h"
#include "clients/ci/context.h"
#include "clients/cli/command.h"
#include "clients/cli/flags/policy_flag.h"
#include "clients/cli/session.h"
#include "clients/cli/submit/gate.h"
#include "core/formats/read.h"
#include "core/model/history.h"
#include "core/submit/run_flags.h"

namespace benchwatch::cli {

// What became of some runs.
struct Delivery {
  // As they were sent or saved, or would have been.
  v1::Results results;
  // Set if a server stored them.
  std::optional<v1::UploadRunsResponse> receipts;
  // Set with --wait.
  std::optional<v1::Comparison> comparison;
};

// The usual use is `return Report(Send(runs, session), session);`.
class Submitter {
 public:
  // The flags for delivery, the verdict, the run and the input.
  void AddFlags(Flags& flags);
  // --policy, by which --save --wait judges.
  void AddPolicyFlag(Flags& flags) { policy_.AddTo(flags); }

  const submit::RunFlags& run_flags() const { return run_flags_; }
  const Gate& gate() const { return gate_; }
  const PolicyFlag& policy() const { return policy_; }
  // The input flags, with --name.
  formats::ReadOptions read_options() const;
  bool dry_run() const { return dry_run_; }
  // As if --wait had been given.
  void set_wait() { wait_ = true; }
  // Makes --name rename no benchmark.
  void keep_names() { run_flags_.renames = false; }

  // True if a server, a project, --save, --wait or --dry-run was named. Where
  // none was, a command that measures may just print.
  bool HasDestination(const Session& session) const;

  // Finds the commit, job and machine, and checks the flags. Send does so where
  // it must; call it before measuring, which takes long and may dirty the tree.
  absl::Status FindContext(Session& session);
  // What that found. It must have succeeded.
  const v1::Run& context() const { return context_->run; }

  // Gives the runs their context, the flags' names and their request ids, and
  // validates them. Unless this is a dry run it then saves or uploads them,
  // says so in one line, and with --wait gets their comparison. If the server
  // fails, they are saved, and the error says how to send them. May be called
  // again.
  absl::StatusOr<Delivery> Send(model::Runs runs, Session& session);

  // Prints the answer, and returns the exit status that the flags ask for.
  absl::StatusOr<ExitStatus> Report(const absl::StatusOr<Delivery>& delivery,
                                    Session& session) const;

 private:
  bool waits() const { return wait_ || gate_.strict; }
  absl::Status CheckPolicy(const Session& session) const;
  absl::Status FindContextFor(const ci::Overrides& overrides, Session& session);
  absl::Status Complete(v1::Run& run, Session& session);
  absl::Status Save(Delivery& delivery, Session& session) const;
  absl::Status Upload(Delivery& delivery, bool were_saved,
                      Session& session) const;
  absl::Status SaveAfterFailure(const model::Runs& runs,
                                const absl::Status& failure,
                                const Session& session) const;
  void RenderDryRun(const v1::Results& results, report::Page& page) const;

  submit::RunFlags run_flags_;
  formats::ReadOptions read_options_;
  PolicyFlag policy_;
  Gate gate_;
  bool wait_ = false;
  bool status_gate_ = false;
  bool dry_run_ = false;
  std::string save_folder_;
  std::string unsent_folder_ = "benchwatch-unsent";
  absl::Duration retry_for_ = client::Options().retry_for;
  absl::Duration wait_timeout_ = client::kUsualWaitForVerdict;

  // The last context that was found, and the overrides that led to it.
  std::optional<ci::Context> context_;
  ci::Overrides context_overrides_;
};

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_SUBMIT_SUBMITTER_H_
