#include "clients/cli/submit/stamp.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/model/request_id.h"
#include "core/model/text.h"
#include "core/model/times.h"

namespace benchwatch::cli {

ci::Overrides WithFactsOf(const v1::Run& run, ci::Overrides flags) {
  const auto fill = [](std::string& flag, const std::string& fact) {
    if (flag.empty()) flag = fact;
  };
  fill(flags.commit, run.commit());
  fill(flags.branch, run.branch());
  fill(flags.environment, run.environment());
  fill(flags.job, run.job());
  if (run.has_pull_request() && !flags.pull_request) {
    flags.pull_request = run.pull_request().number();
    fill(flags.base_commit, run.pull_request().base_commit());
    fill(flags.target_branch, run.pull_request().target_branch());
  }
  return flags;
}

void Stamp(const v1::Run& context, v1::Run* run) {
  const bool same_commit = run->commit() == context.commit();
  const bool knows_hardware = !run->hardware().cpu_model().empty();
  v1::Run found = context;
  if (!same_commit) run->clear_ancestry();
  if (knows_hardware) found.clear_hardware();
  if (!found.has_pull_request()) run->clear_pull_request();
  if (!found.renames().empty()) run->clear_renames();
  run->MergeFrom(found);
  if (!run->has_start_time()) {
    *run->mutable_start_time() = model::ToProto(absl::Now());
  }
}

absl::Status Restamp(const ci::Overrides& flags, v1::Run* run) {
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

}  // namespace benchwatch::cli
