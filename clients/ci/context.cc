#include "clients/ci/context.h"

#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "clients/ci/git.h"
#include "clients/ci/placement.h"
#include "clients/ci/providers.h"
#include "clients/ci/renames.h"
#include "core/model/hardware.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/validate.h"
#include "core/report/forge_links.h"
#include "core/report/runs.h"

namespace benchwatch::ci {
namespace {

// Notes a fact, if it is known, and returns its value.
std::string Noted(const char* field, const Fact& fact, Context& context) {
  if (fact) context.notes.push_back({field, fact.value, fact.source});
  return fact.value;
}

int ToInteger(const std::string& text) {
  int number = 0;
  return absl::SimpleAtoi(text, &number) ? number : 0;
}

// What was found, unlike what was typed, must never make a run invalid.
Fact Shortened(Fact fact, size_t max_bytes = model::kMaxNameBytes) {
  if (!fact.source.starts_with("--")) {
    fact.value = model::ToStorableText(fact.value, max_bytes);
  }
  return fact;
}

void RecordCommit(const Overrides& overrides, const Placement& place,
                  Context& context) {
  v1::Run& run = context.run;
  run.set_commit(Noted("commit", place.commit, context));
  run.mutable_ancestry()->Add(place.ancestry.begin(), place.ancestry.end());
  if (!place.ancestry.empty()) {
    Noted("parents",
          {absl::StrJoin(place.ancestry[0].parents(), " "),
           overrides.parent.empty() ? "git" : "--parent"},
          context);
  }
  if (const size_t count = place.ancestry.size(); count > 1) {
    Noted("ancestry", {absl::StrCat(count, " commits"), "git"}, context);
  }
  run.set_dirty(place.dirty);
  if (place.dirty) {
    Noted("dirty", {"tracked files have changes", "git"}, context);
  }
  if (place.dirty && !place.pull_request) {
    context.warnings.emplace_back(
        "tracked files have uncommitted changes, so this run enters no "
        "history; `git status` lists them");
  }
  run.set_branch(Noted("branch", Shortened(place.branch), context));
  run.set_default_branch(
      Noted("default branch", Shortened(place.default_branch), context));
}

void RecordPullRequest(const Placement& place, Context& context) {
  if (!place.pull_request) return;
  v1::PullRequest& pull = *context.run.mutable_pull_request();
  pull.set_number(
      ToInteger(Noted("pull request", place.pull_request, context)));
  pull.set_target_branch(
      Noted("target branch", Shortened(place.target_branch), context));
  pull.set_base_commit(Noted("base commit", place.base, context));
  pull.set_head_commit(Noted("head commit", place.head, context));
}

void RecordRenames(const Git& git, Context& context) {
  if (const absl::Status read = ProposeRenames(git, context.run); !read.ok()) {
    context.warnings.push_back(absl::StrCat(
        "the renames of benchwatch.toml do not count for this run: ",
        read.message()));
  } else if (const int count = context.run.renames_size(); count > 0) {
    Noted("renames", {absl::StrCat(count), "benchwatch.toml"}, context);
  }
}

void RecordJob(const Overrides& overrides, const Job& job, Context& context) {
  v1::Run& run = context.run;
  run.set_job(Noted(
      "job", Shortened(Either({overrides.job, "--job"}, job.name)), context));
  run.set_build(Noted("build", Shortened(job.build), context));
  run.set_attempt(ToInteger(Noted("attempt", job.attempt, context)));
  const int shard = ToInteger(job.shard.value);
  const int count = ToInteger(job.shard_count.value);
  if (count > 1 && shard >= 1 && shard <= count) {
    run.set_shard(shard);
    run.set_shard_count(count);
    Noted("shard", {absl::StrCat(shard, "/", count), job.shard.source},
          context);
  }
  if (job.link) {
    (*run.mutable_links())["job"] =
        Noted("link", Shortened(job.link, model::kMaxTextBytes), context);
  }
}

// A job's address tells the repository on some services, and is the surer sign.
void RecordRepository(const Git& git, Context& context) {
  if (!report::ForgeLinks::OfRun(context.run).empty()) return;
  const std::string address = report::AddressOfRemote(git.Remote());
  if (address.empty()) return;
  (*context.run.mutable_links())["repository"] =
      Noted("repository", Shortened({address, "git"}), context);
}

void RecordMachine(const Overrides& overrides, const Variables& variables,
                   Context& context) {
  v1::Run& run = context.run;
  run.set_environment(Noted("environment",
                            Either({overrides.environment, "--environment"},
                                   {DefaultEnvironment(), "this machine"}),
                            context));
  const v1::Hardware own = ObserveHardware();
  // This machine's account of itself is fuller than a report's, and is spelled
  // as in earlier runs. But a machine that only relays results is not recorded.
  const bool here = !overrides.measured_elsewhere &&
                    model::CouldDescribe(overrides.hardware, own) &&
                    (overrides.measures_checkout ||
                     !model::NamesOtherPlatform(overrides.environment, own));
  const v1::Hardware& hardware = here ? own : overrides.hardware;
  if (hardware.ByteSizeLong() > 0) *run.mutable_hardware() = hardware;
  Noted("hardware",
        {report::DescribeHardware(hardware),
         here ? "this machine" : "the results and flags"},
        context);
  for (const auto& [name, value] :
       SelectVariables(variables, overrides.record_env, &context.warnings)) {
    (*run.mutable_variables())[name] = value;
    Noted("variable", {absl::StrCat(name, "=", value), "--record-env"},
          context);
  }
}

}  // namespace

absl::StatusOr<Context> FindContext(const Overrides& overrides,
                                    const Variables& variables) {
  const std::string folder = overrides.repo.empty() ? "." : overrides.repo;
  if (std::error_code ignored;
      !std::filesystem::is_directory(folder, ignored)) {
    return absl::InvalidArgumentError(
        absl::StrCat("--repo ", model::Quote(folder),
                     " is not a folder\nGive the path of the git checkout that "
                     "was measured."));
  }
  const Job job = DescribeJob(variables);
  const Git git(folder, variables);
  ASSIGN_OR_RETURN(const Placement place, Place(overrides, job, git));
  Context context = {.warnings = place.warnings};
  Noted("CI", job.service, context);
  RecordCommit(overrides, place, context);
  RecordPullRequest(place, context);
  RecordRenames(git, context);
  RecordJob(overrides, job, context);
  RecordRepository(git, context);
  RecordMachine(overrides, variables, context);
  return context;
}

}  // namespace benchwatch::ci
