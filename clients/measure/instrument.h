// Counts the instructions of one process and its descendants, by either means.
#ifndef CLIENTS_MEASURE_INSTRUMENT_H_
#define CLIENTS_MEASURE_INSTRUMENT_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "clients/measure/callgrind.h"
#include "clients/measure/google_report.h"
#include "clients/measure/launcher.h"
#include "clients/measure/process.h"
#include "clients/measure/trial.h"

namespace benchwatch::measure {

enum class CounterKind { kAutomatic, kHardware, kValgrind };

// What counts: this event, or valgrind if there is none.
using Instrument = std::optional<PerfEvent>;

// The processor's counters if they work, else valgrind. FailedPrecondition,
// with the remedy, if what is wanted is not there.
absl::StatusOr<Instrument> ChooseInstrument(CounterKind wanted,
                                            Launcher& launcher);

// Fails, with the package to install, unless `program --version` works.
// `purpose` starts the message, as in "counting".
absl::Status RequireTool(const std::string& program, absl::string_view package,
                         absl::string_view purpose, Launcher& launcher);
absl::Status RequireValgrind(absl::string_view purpose, Launcher& launcher);

// The metric of its counts.
const char* MetricOf(const Instrument& instrument);

struct CountedProcess : ReportedTrial {
  // Unset if the process failed.
  std::optional<double> count;
  // Set under valgrind.
  std::optional<Callgrind> callgrind;
};

// Runs the plan's process, and reads no results. A process that fails is an
// outcome, but it is an error if the instrument does.
absl::StatusOr<CountedProcess> CountProcess(const Instrument& instrument,
                                            Callgrind::Scope scope,
                                            TrialPlan plan, uint64_t seed,
                                            Launcher& launcher,
                                            const Listener& listener);

}  // namespace benchwatch::measure

#endif  // CLIENTS_MEASURE_INSTRUMENT_H_
