#include "clients/measure/perf.h"

#include <algorithm>
#include <filesystem>
#include <istream>
#include <limits>
#include <memory>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "clients/measure/capture.h"
#include "clients/measure/fresh_file.h"
#include "clients/measure/instrument.h"
#include "clients/measure/temporary_folder.h"
#include "core/formats/profiles/read_profile.h"
#include "core/model/status_macros.h"

namespace benchwatch::measure {
namespace {

// Each sample takes 8 KiB of disk until it is read, and 0.1 ms to unwind.
constexpr double kSamplesWanted = 10'000;
constexpr double kLowestRate = 9;
constexpr double kHighestRate = 9'999;

// Samples the clock, which works without hardware counters. Unwinding by DWARF
// works without frame pointers.
std::vector<std::string> PerfRecord(const std::string& data, double rate) {
  return {"perf",
          "record",
          "--quiet",
          "--no-buildid",
          "--no-buildid-cache",
          "--no-bpf-event",
          "--event=cpu-clock",
          "--call-graph=dwarf",
          absl::StrCat("--freq=", static_cast<int>(rate)),
          "--output=" + data,
          "--"};
}

absl::StatusOr<v1::Profile> ReadPerfData(const std::string& data,
                                         Launcher& launcher) {
  Spool script(std::numeric_limits<int64_t>::max());
  const Process process = {
      .words = {"perf", "script", "--no-inline", "--input=" + data,
                "--fields=comm,pid,period,event,ip,sym,dso"},
      // It would wait for servers of debugging information.
      .variables = {"DEBUGINFOD_URLS"}};
  const auto keep = [&script](Stream stream, absl::string_view text) {
    if (stream == Stream::kOut) script.Append(text);
  };
  RETURN_IF_ERROR(launcher.Run(process, {.on_output = keep}).status());
  if (script.empty())
    return absl::FailedPreconditionError("perf took no samples");
  ASSIGN_OR_RETURN(std::istream * text, script.Rewind());
  ASSIGN_OR_RETURN(formats::ProfileFile file,
                   formats::ReadProfile(*text, formats::kPerfScript));
  return std::move(file.profile);
}

// The files that stay are those of the timed trials, with all benchmarks.
absl::StatusOr<TrialOutcome> RunKeepingResultFiles(Launcher& launcher,
                                                   const TrialPlan& plan,
                                                   uint64_t seed,
                                                   const Listener& listener) {
  const std::vector<std::filesystem::path> paths = plan.ResultPaths();
  std::vector<std::unique_ptr<FreshFile>> kept;
  for (const std::filesystem::path& path : paths) {
    ASSIGN_OR_RETURN(kept.emplace_back(), FreshFile::Expect(path));
  }
  absl::StatusOr<TrialOutcome> outcome =
      RunTrial(launcher, plan, seed, listener);
  for (const std::filesystem::path& path : paths) {
    std::error_code ignored;
    std::filesystem::remove(path, ignored);
  }
  return outcome;
}

}  // namespace

absl::Status RequirePerf(Launcher& launcher) {
  RETURN_IF_ERROR(RequireTool(
      "perf", "linux-perf on Debian, or linux-tools-generic on Ubuntu",
      "profiling", launcher));
  ASSIGN_OR_RETURN(const TemporaryFolder folder, TemporaryFolder::Create());
  Process process = {.words = PerfRecord(folder.path() / "data", kLowestRate)};
  process.words.insert(process.words.end(), {"/bin/sh", "-c", ":"});
  ASSIGN_OR_RETURN(const ProcessResult ending, launcher.Run(process, {}));
  if (ending.signal == 0 && ending.exit_code == 0) return absl::OkStatus();
  return absl::FailedPreconditionError(
      "`perf record` cannot sample here\nIt needs kernel.perf_event_paranoid "
      "at "
      "2 or less, and in a container the capability PERFMON. With --count, "
      "valgrind profiles and needs neither.");
}

absl::StatusOr<SampledTrial> SampleTrial(Launcher& launcher, TrialPlan plan,
                                         absl::Duration cpu_time, uint64_t seed,
                                         const Listener& listener) {
  ASSIGN_OR_RETURN(const TemporaryFolder folder, TemporaryFolder::Create());
  const std::string data = folder.path() / "data";
  const double seconds = std::max(absl::ToDoubleSeconds(cpu_time), 1e-3);
  plan.wrapper = PerfRecord(
      data, std::clamp(kSamplesWanted / seconds, kLowestRate, kHighestRate));
  SampledTrial sampled;
  ASSIGN_OR_RETURN(sampled.outcome,
                   RunKeepingResultFiles(launcher, plan, seed, listener));
  if (sampled.outcome.process.status() != v1::STATUS_OK) {
    return absl::FailedPreconditionError(
        DescribeOutcome(sampled.outcome.process));
  }
  ASSIGN_OR_RETURN(sampled.profile, ReadPerfData(data, launcher));
  return sampled;
}

}  // namespace benchwatch::measure
