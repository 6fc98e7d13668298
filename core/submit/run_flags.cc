#include "core/submit/run_flags.h"

#include <set>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/model/hardware.h"
#include "core/model/normal_names.h"
#include "core/model/normalize.h"
#include "core/model/request_id.h"
#include "core/model/status_macros.h"
#include "core/model/test_total.h"
#include "core/profile/combine.h"
#include "core/secrets/runs.h"

namespace benchwatch::submit {
namespace {

constexpr char kPlaceHeading[] = "What was measured (else from the CI and git)";

// The file's own suites stay apart inside the user's.
std::string NestSuite(const std::string& outer, const std::string& inner) {
  if (inner.empty()) return outer;
  if (inner == outer || inner.starts_with(outer + "/")) return inner;
  return absl::StrCat(outer, "/", inner);
}

absl::Status RenameBenchmark(const std::string& name,
                             const secrets::Masker& masker, v1::Run& run) {
  std::set<std::string> names;
  for (const v1::Measurement& measurement : run.measurements()) {
    if (!model::IsTestTotal(measurement)) names.insert(measurement.benchmark());
  }
  if (names.contains(name) || names.contains(masker.MaskName(name)))
    return absl::OkStatus();
  if (names.size() > 1) {
    return absl::InvalidArgumentError(
        absl::StrCat("--name names one benchmark, and these results have ",
                     names.size(), "; --suite groups them under one name"));
  }
  for (v1::Measurement& measurement : *run.mutable_measurements()) {
    if (!model::IsTestTotal(measurement)) measurement.set_benchmark(name);
  }
  return absl::OkStatus();
}

// Whoever names the hardware does not mean that of the machine which sends.
void AddHardwareFlags(Flags& flags, Overrides& overrides) {
  v1::Hardware& hardware = overrides.hardware;
  flags.AddText("--cpu-model NAME",
                "The processor of the machine that measured.",
                hardware.mutable_cpu_model());
  flags.AddCustom("--cores N", "Its number of logical processors.",
                  [&hardware](const std::string& text) {
                    int cores = 0;
                    if (!absl::SimpleAtoi(text, &cores) || cores < 1) {
                      return absl::InvalidArgumentError(
                          "expected a whole number of at least 1");
                    }
                    hardware.set_cores(cores);
                    return absl::OkStatus();
                  });
  flags.AddCustom("--architecture NAME",
                  "Its architecture, as from `uname -m`.",
                  [&hardware](const std::string& text) {
                    hardware.set_architecture(model::NormalArchitecture(text));
                    return absl::OkStatus();
                  });
  flags.AddText("--kernel NAME", "Its kernel, as from `uname -sr`.",
                hardware.mutable_kernel());
  for (const char* name :
       {"--cpu-model", "--cores", "--architecture", "--kernel"}) {
    flags.AlsoSet(name, &overrides.measured_elsewhere);
  }
}

}  // namespace

void RunFlags::AddCommitFlags(Flags& flags) {
  flags.StartGroup(kPlaceHeading);
  flags.AddText("--commit REV", "The measured revision.", &overrides.commit);
  flags.AddText("--parent REV", "Its parent.", &overrides.parent);
  flags.AddCustom(
      "--pr NUMBER", "The pull request; 0 if this is none.",
      [this](const std::string& text) {
        int& number = overrides.pull_request.emplace();
        return absl::SimpleAtoi(text, &number) && number >= 0
                   ? absl::OkStatus()
                   : absl::InvalidArgumentError("expected a whole number");
      });
  flags.AddText("--base-commit REV", "The pull request's base.",
                &overrides.base_commit);
  flags.AddText("--target-branch NAME", "The branch that it would merge into.",
                &overrides.target_branch);
}

void RunFlags::AddFlags(Flags& flags, bool on_users_machine) {
  flags.StartGroup(kPlaceHeading);
  flags.AddText("--branch NAME", "The branch.", &overrides.branch);
  if (on_users_machine) {
    flags.AddText("--repo DIR", "The checkout of the measured code.",
                  &overrides.repo);
  }

  flags.StartGroup("Where it ran");
  flags.AddText(
      "--environment NAME",
      "The kind of machine; by default its platform, such as linux-x86_64.",
      &overrides.environment);
  flags.AddText("--job NAME", "The CI job.", &overrides.job);
  flags.AddCustom(
      "--shard I/N", "This is part I of N of the suite, counted from 1.",
      [this](const std::string& text) {
        const std::pair<std::string, std::string> parts =
            absl::StrSplit(text, absl::MaxSplits('/', 1));
        const bool valid = absl::SimpleAtoi(parts.first, &shard) &&
                           absl::SimpleAtoi(parts.second, &shard_count) &&
                           shard >= 1 && shard <= shard_count;
        return valid ? absl::OkStatus()
                     : absl::InvalidArgumentError(
                           "expected I/N with I from 1 to N, such as 1/4");
      });
  flags.AddPairs("--label KEY=VALUE", "Describe the run. Repeatable.", &labels);
  AddHardwareFlags(flags, overrides);
  if (on_users_machine) {
    flags.AddSwitch("--measured-elsewhere",
                    "Record none of this machine's hardware.",
                    &overrides.measured_elsewhere);
    flags.AddList(
        "--record-env PATTERN",
        "Record the variables that match, such as 'OMP_*'. Repeatable.",
        &overrides.record_env);
  }

  flags.StartGroup("Naming the series");
  flags.AddText("--suite NAME", "Put the benchmarks into this suite.", &suite);
  flags.AddText("--name NAME", "Name the benchmark, where there is only one.",
                &name);
  flags.AddPairs("--param KEY=VALUE",
                 "A variant with its own history, such as compiler=clang. "
                 "Repeatable.",
                 &parameters);
}

absl::Status RunFlags::Apply(v1::Run* run,
                             const secrets::Masker& masker) const {
  const bool has_id = !run->request_id().empty();
  const std::string digest = has_id ? model::ContentDigest(*run) : "";
  if (!overrides.environment.empty())
    run->set_environment(overrides.environment);
  if (!overrides.job.empty()) run->set_job(overrides.job);
  if (shard_count > 0) {
    run->set_shard(shard);
    run->set_shard_count(shard_count);
  }
  for (const auto& [key, value] : labels) (*run->mutable_labels())[key] = value;
  if (overrides.hardware.ByteSizeLong() > 0) {
    run->mutable_hardware()->MergeFrom(overrides.hardware);
  }

  const std::vector<int> profiled = profile::FindProfiled(*run);
  if (renames && !name.empty())
    RETURN_IF_ERROR(RenameBenchmark(name, masker, *run));
  for (v1::Measurement& measurement : *run->mutable_measurements()) {
    if (!suite.empty())
      measurement.set_suite(NestSuite(suite, measurement.suite()));
    for (const auto& [key, value] : parameters) {
      (*measurement.mutable_parameters())[key] = value;
    }
  }
  secrets::MaskRun(masker, *run);
  model::NormalizeNames(run);
  profile::FollowRenames(profiled, *run);
  profile::FitProfiles(*run);
  model::NormalizeRun(run);
  if (has_id && model::ContentDigest(*run) != digest) run->clear_request_id();
  return absl::OkStatus();
}

}  // namespace benchwatch::submit
