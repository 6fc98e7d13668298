#include "core/submit/stamp.h"

#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/model/hardware.h"
#include "core/model/request_id.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/times.h"
#include "core/model/validate.h"

namespace benchwatch::submit {
namespace {

// Makes `run` one of `context`. It keeps its measurements, and whatever else
// the context does not say.
void Stamp(const v1::Run& context, v1::Run* run) {
  const bool same_commit = run->commit() == context.commit();
  if (!same_commit) run->clear_ancestry();
  if (!context.has_pull_request()) run->clear_pull_request();
  if (!context.renames().empty()) run->clear_renames();
  run->MergeFrom(context);
  if (!run->has_start_time()) {
    *run->mutable_start_time() = model::ToProto(absl::Now());
  }
}

// A saved run keeps its context, except for the branch and the pull request
// where flags give them: the job that sends a fork's run need not trust it.
// --commit must then be the run's commit or its pull request's head.
absl::Status Restamp(const Overrides& flags, v1::Run* run) {
  if (!run->commit().starts_with(flags.commit) &&
      !run->pull_request().head_commit().starts_with(flags.commit)) {
    return absl::InvalidArgumentError(
        absl::StrCat("a saved run is of commit ", model::Quote(run->commit()),
                     ", not of --commit ", model::Quote(flags.commit),
                     "\nA saved run keeps its commit, so leave --commit out."));
  }
  const std::string digest = model::ContentDigest(*run);
  if (!flags.branch.empty()) run->set_branch(flags.branch);
  if (flags.pull_request == 0) {
    run->clear_pull_request();
  } else if (flags.pull_request) {
    run->mutable_pull_request()->set_number(*flags.pull_request);
  }
  if (!flags.base_commit.empty()) {
    run->mutable_pull_request()->set_base_commit(flags.base_commit);
  }
  if (!flags.target_branch.empty()) {
    run->mutable_pull_request()->set_target_branch(flags.target_branch);
  }
  if (model::ContentDigest(*run) != digest) run->clear_request_id();
  return absl::OkStatus();
}

}  // namespace

bool IsReadyToSend(const v1::Run& run) {
  return !run.request_id().empty() && !run.commit().empty() &&
         !run.environment().empty();
}

absl::Status RefuseHistory(const model::Runs& runs) {
  std::set<std::string> commits;
  for (const v1::Run& run : runs) {
    if (!IsReadyToSend(run) && !run.commit().empty())
      commits.insert(run.commit());
  }
  if (commits.size() <= 1) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("these results are a history of ", commits.size(),
                   " commits\nStore a history with `benchwatch import`."));
}

Overrides WithFactsOf(const v1::Run& run, Overrides flags) {
  const auto fill = [](std::string& flag, const std::string& fact) {
    if (flag.empty()) flag = fact;
  };
  fill(flags.commit, run.commit());
  fill(flags.branch, run.branch());
  fill(flags.environment, run.environment());
  fill(flags.job, run.job());
  v1::Hardware hardware = run.hardware();
  hardware.MergeFrom(flags.hardware);
  fill(flags.environment, model::EnvironmentOf(hardware));
  flags.hardware = std::move(hardware);
  if (run.has_pull_request() && !flags.pull_request) {
    flags.pull_request = run.pull_request().number();
    fill(flags.base_commit, run.pull_request().base_commit());
    fill(flags.target_branch, run.pull_request().target_branch());
  }
  return flags;
}

absl::Status CompleteRun(const RunFlags& flags, const secrets::Masker& masker,
                         ContextFinder find_context, v1::Run& run) {
  if (IsReadyToSend(run)) {
    RETURN_IF_ERROR(Restamp(flags.overrides, &run));
  } else {
    ASSIGN_OR_RETURN(const v1::Run context,
                     find_context(WithFactsOf(run, flags.overrides)));
    Stamp(context, &run);
  }
  RETURN_IF_ERROR(flags.Apply(&run, masker));
  return run.commit().empty() ? model::ValidateMeasurements(run)
                              : model::ValidateRun(run);
}

}  // namespace benchwatch::submit
