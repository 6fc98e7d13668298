#include "clients/measure/profiler.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <utility>

#include "absl/strings/str_cat.h"
#include "clients/measure/callgrind.h"
#include "clients/measure/instrument.h"
#include "clients/measure/perf.h"
#include "core/formats/profiles/read_profile.h"
#include "core/model/metrics.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/validate.h"
#include "core/profile/combine.h"

namespace benchwatch::measure {
namespace {

// Adds the profile, or else a warning.
absl::Status AddToRecording(const std::string& benchmark,
                            absl::StatusOr<v1::Profile> profile,
                            Recording& recording) {
  if (absl::IsCancelled(profile.status())) return profile.status();
  if (profile.ok()) {
    recording.profiles.push_back(*std::move(profile));
  } else {
    recording.warnings.push_back(absl::StrCat("no profile of ",
                                              model::Quote(benchmark), ": ",
                                              profile.status().message()));
  }
  return absl::OkStatus();
}

// The wanted ones, and no more than the two sides of a run may have.
BenchmarkNames ChooseForProfiles(BenchmarkNames all, const ProfileTask& task,
                                 Recording& recording) {
  constexpr size_t kMost = model::kMaxProfiles / 2;
  std::erase_if(all, [&](const std::string& name) {
    return !task.wanted.empty() && !task.wanted.contains(name);
  });
  if (all.size() > kMost) {
    all.erase(std::next(all.begin(), kMost), all.end());
    recording.warnings.push_back(
        absl::StrCat("only the first ", kMost, " benchmarks are profiled"));
  }
  return all;
}

// Names the profile after what its trial reported. How many iterations a
// harness ran stays unknown; attribution scales by the measured values.
absl::StatusOr<v1::Profile> SampleBenchmark(const ProfileTask& task,
                                            const BenchmarkFilter& filter,
                                            absl::Duration cpu_time,
                                            Launcher& launcher) {
  TrialPlan plan = task.plan;
  plan.filter = filter;
  ASSIGN_OR_RETURN(SampledTrial sampled, SampleTrial(launcher, plan, cpu_time,
                                                     task.seed, task.listener));
  v1::Profile& profile = sampled.profile;
  const v1::Results& reported = sampled.outcome.reported;
  if (!HasAllKept(filter, reported)) {
    return absl::FailedPreconditionError("it did not run when chosen alone");
  }
  if (reported.runs().empty() || reported.runs(0).measurements().empty()) {
    profile.set_benchmark(task.name);
    profile.set_operations(1);
    return std::move(profile);
  }
  const auto& all = reported.runs(0).measurements();
  const auto is_of_first = [&all](const v1::Measurement& measurement) {
    return model::BenchmarkKey(measurement) == model::BenchmarkKey(all[0]);
  };
  if (std::ranges::all_of(all, is_of_first)) {
    profile.set_suite(all[0].suite());
    profile.set_benchmark(all[0].benchmark());
    *profile.mutable_parameters() = all[0].parameters();
  } else if (LacksAnyDropped(filter, reported)) {
    return absl::FailedPreconditionError(
        "its harness cannot run it without some others");
  }
  return std::move(profile);
}

absl::StatusOr<v1::Profile> ReadDumps(const Dumps& dumps,
                                      const std::string& benchmark,
                                      int64_t operations) {
  std::vector<v1::Profile> parts;
  for (const std::filesystem::path& dump : dumps) {
    if (CountInstructions({dump}) == 0) continue;
    std::ifstream text(dump);
    ASSIGN_OR_RETURN(formats::ProfileFile file,
                     formats::ReadProfile(text, formats::kCallgrind));
    parts.push_back(std::move(file.profile));
  }
  if (parts.empty()) {
    return absl::FailedPreconditionError("the program has no symbols");
  }
  v1::Profile sum = profile::Sum(parts);
  sum.set_benchmark(model::ToStorableText(benchmark));
  sum.set_operations(static_cast<double>(operations));
  return sum;
}

absl::StatusOr<v1::Profile> ProfileFixedWork(const ProfileTask& task,
                                             Launcher& launcher) {
  ASSIGN_OR_RETURN(const CountedProcess counted,
                   CountProcess(Instrument(), Callgrind::Scope::kCommand,
                                task.plan, task.seed, launcher, task.listener));
  if (!counted.count) {
    return absl::FailedPreconditionError(
        DescribeOutcome(counted.outcome.process));
  }
  return ReadDumps(counted.callgrind->AllDumps(), task.name, 1);
}

absl::StatusOr<v1::Profile> ProfileLoop(const ProfileTask& task,
                                        const GoogleBenchmarkRun& benchmark,
                                        GoogleCounter& google) {
  ASSIGN_OR_RETURN(
      const BenchmarkCount count,
      google.Count(benchmark, Instrument(), task.seed, task.listener));
  if (!count.trial.has_value()) {
    return absl::FailedPreconditionError(DescribeOutcome(count.trial));
  }
  return ReadDumps(count.loop, benchmark.name, count.iterations);
}

}  // namespace

absl::StatusOr<Recording> RecordSamples(const ProfileTask& task,
                                        const BenchmarkList& reported,
                                        absl::Duration cpu_time,
                                        Launcher& launcher) {
  Recording recording;
  const BenchmarkNames& names = reported.names();
  if (names.empty()) {
    RETURN_IF_ERROR(AddToRecording(
        task.name, SampleBenchmark(task, {}, cpu_time, launcher), recording));
  }
  for (const std::string& name : ChooseForProfiles(names, task, recording)) {
    const BenchmarkFilter filter = reported.Only({name});
    absl::StatusOr<v1::Profile> profile = SampleBenchmark(
        task, filter,
        filter.empty() ? cpu_time
                       : cpu_time / static_cast<double>(names.size()),
        launcher);
    const bool covers_all = profile.ok() && profile->benchmark().empty();
    RETURN_IF_ERROR(AddToRecording(name, std::move(profile), recording));
    if (covers_all || filter.empty()) break;
  }
  return recording;
}

absl::StatusOr<Recording> RecordCounts(const ProfileTask& task,
                                       GoogleCounter* google,
                                       Launcher& launcher) {
  Recording recording;
  if (google == nullptr) {
    RETURN_IF_ERROR(
        AddToRecording(task.name, ProfileFixedWork(task, launcher), recording));
    return recording;
  }
  BenchmarkNames names;
  for (const GoogleBenchmarkRun& benchmark : google->benchmarks()) {
    if (benchmark.status == v1::STATUS_OK) names.insert(benchmark.name);
  }
  names = ChooseForProfiles(std::move(names), task, recording);
  for (const GoogleBenchmarkRun& benchmark : google->benchmarks()) {
    if (!names.contains(benchmark.name)) continue;
    RETURN_IF_ERROR(AddToRecording(
        benchmark.name, ProfileLoop(task, benchmark, *google), recording));
  }
  return recording;
}

}  // namespace benchwatch::measure
