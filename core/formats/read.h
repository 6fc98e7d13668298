// Bytes in, runs out: the one entry point for every format.
#ifndef CORE_FORMATS_READ_H_
#define CORE_FORMATS_READ_H_

#include <istream>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "benchwatch/v1/run.pb.h"
#include "core/model/packed_runs.h"

namespace benchwatch::formats {

struct AsvCatalog;

struct ReadOptions {
  // One of FormatNames(); empty to detect the format from the content.
  std::string format;
  // The unit and the direction of numbers for which the file gives none.
  std::string unit;
  v1::Direction direction = v1::DIRECTION_UNSPECIFIED;
  // The benchmark's name, for a file that gives none.
  std::string name;
  // For any other log: a pattern with the groups name, value and unit, or two
  // patterns whose lines' timestamps give a duration.
  std::string pattern;
  std::string start_pattern;
  std::string end_pattern;
  // Its writer was killed: keep the whole entries of a cut-off JSON document.
  bool interrupted = false;
  // Gives the runs the hardware that a tool's report names.
  bool reads_hardware = false;
  // The file is part of a history, and not a job's fresh result. Only then does
  // the commit that pytest-benchmark found count, as the job knows it better.
  bool in_history = false;
  // A profiler's file is then no error. It gives a run that has no measurements
  // and one profile, for ResultsJoiner to attach.
  bool takes_profiles = false;
  // What the benchmarks.json of asv's result folder says. May be null.
  std::shared_ptr<const AsvCatalog> asv_catalog;
};

std::vector<std::string> FormatNames();

// For a profile that came without results.
absl::Status LoneProfileError();

// True for the formats of test reports, whose results get a total.
bool IsTestReport(absl::string_view format);

// Reads `input`, which need not be seekable, into at least one normalised run
// with valid measurements. The runs of a history have commits, and an ancestry
// that orders them. Errors are InvalidArgument; they and the warnings start
// with `file_name` and the place. If there is a `packed`, the runs are added to
// it instead of to the results.
absl::StatusOr<v1::Results> ReadResults(std::istream& input,
                                        absl::string_view file_name,
                                        const ReadOptions& options,
                                        model::PackedRuns* packed = nullptr);

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_READ_H_
