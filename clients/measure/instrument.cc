#include "clients/measure/instrument.h"

#include <linux/perf_event.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/model/metrics.h"
#include "core/model/status_macros.h"

namespace benchwatch::measure {
namespace {

constexpr PerfEvent kInstructionsEvent = {PERF_TYPE_HARDWARE,
                                          PERF_COUNT_HW_INSTRUCTIONS};

// A virtual machine may offer the event and never count it.
bool HasHardwareCounter(Launcher& launcher) {
  const absl::StatusOr<ProcessResult> ending = launcher.Run(
      {.words = {"/bin/sh", "-c", ":"}, .event = kInstructionsEvent}, {});
  return ending.ok() && ending->events.value_or(0) > 0;
}

// With two kinds of core, as Intel and Arm have them, an event counts on one.
bool HasMixedCores() {
  return access("/sys/bus/event_source/devices/cpu_atom", F_OK) == 0 ||
         access("/sys/bus/event_source/devices/armv8_pmuv3_1", F_OK) == 0;
}

// Interpreters salt their hash tables at random, which changes their work.
void FixHashSeeds(Process& process) {
  for (const char* name : {"PYTHONHASHSEED", "PERL_HASH_SEED"}) {
    if (std::getenv(name) == nullptr) {
      process.variables.push_back(absl::StrCat(name, "=0"));
    }
  }
}

absl::Status ReadCallgrind(CountedProcess& counted) {
  const ProcessResult& ending = counted.outcome.ending;
  const double count = CountInstructions(counted.callgrind->AllDumps());
  // The status with which a shell reports that its child got SIGILL.
  constexpr int kIllegalInstructionStatus = 128 + SIGILL;
  const bool gave_up = count == 0 && !ending.timed_out && ending.signal == 0;
  if (gave_up || ending.signal == SIGILL ||
      ending.exit_code == kIllegalInstructionStatus) {
    return absl::FailedPreconditionError(absl::StrCat(
        "valgrind cannot run the command\nIt knows neither AVX-512 nor SVE, so "
        "build without -march=native. Before version 3.20 it needs -gdwarf-4 "
        "with Clang.\n",
        counted.callgrind->Messages(), counted.outcome.process.output()));
  }
  counted.count = count;
  return absl::OkStatus();
}

absl::Status ReadEvents(CountedProcess& counted) {
  const std::optional<uint64_t>& events = counted.outcome.ending.events;
  if (!events) {
    return absl::FailedPreconditionError(
        "the processor's counter was not running all the time, as happens "
        "beside another profiler or on cores of two kinds\nPass --counter "
        "valgrind.");
  }
  counted.count = static_cast<double>(*events);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Instrument> ChooseInstrument(CounterKind wanted,
                                            Launcher& launcher) {
  const bool tries_hardware =
      wanted == CounterKind::kHardware ||
      (wanted == CounterKind::kAutomatic && !HasMixedCores());
  if (tries_hardware && HasHardwareCounter(launcher)) {
    return Instrument(kInstructionsEvent);
  }
  if (wanted == CounterKind::kHardware) {
    return absl::FailedPreconditionError(
        "this machine offers no hardware counter of instructions\nMost virtual "
        "machines have none, and kernel.perf_event_paranoid must be at most 2. "
        "Pass --counter valgrind.");
  }
  RETURN_IF_ERROR(
      RequireValgrind("counting without hardware counters", launcher));
  return Instrument();
}

absl::Status RequireTool(const std::string& program, absl::string_view package,
                         absl::string_view purpose, Launcher& launcher) {
  const absl::StatusOr<ProcessResult> ending =
      launcher.Run({.words = {program, "--version"}}, {});
  if (!ending.ok() && !absl::IsInvalidArgument(ending.status())) {
    return ending.status();
  }
  if (ending.ok() && ending->exit_code == 0) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      purpose, " needs ", program,
      ", which is not installed\nInstall the package ", package, "."));
}

absl::Status RequireValgrind(absl::string_view purpose, Launcher& launcher) {
  return RequireTool("valgrind", "valgrind: apt-get install valgrind", purpose,
                     launcher);
}

const char* MetricOf(const Instrument& instrument) {
  return instrument ? model::kHardwareInstructions
                    : model::kValgrindInstructions;
}

absl::StatusOr<CountedProcess> CountProcess(const Instrument& instrument,
                                            Callgrind::Scope scope,
                                            TrialPlan plan, uint64_t seed,
                                            Launcher& launcher,
                                            const Listener& listener) {
  plan.result_files.clear();
  plan.read = {};
  plan.time_only = true;
  plan.filter = {};
  plan.process.event = instrument;
  FixHashSeeds(plan.process);
  CountedProcess counted;
  if (!instrument) {
    ASSIGN_OR_RETURN(Callgrind callgrind, Callgrind::Wrap(scope, plan));
    counted.callgrind.emplace(std::move(callgrind));
  }
  ASSIGN_OR_RETURN(
      static_cast<ReportedTrial&>(counted),
      RunWithGoogleReport(launcher, std::move(plan), seed, listener));
  RETURN_IF_ERROR(instrument ? ReadEvents(counted) : ReadCallgrind(counted));
  if (counted.outcome.process.status() != v1::STATUS_OK) counted.count.reset();
  return counted;
}

}  // namespace benchwatch::measure
