// The heading of a table of the OSU micro-benchmarks.
#ifndef CORE_FORMATS_READERS_OSU_HEADING_H_
#define CORE_FORMATS_READERS_OSU_HEADING_H_

#include <map>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace benchwatch::formats {

struct OsuColumn {
  // "size", "latency", "min_latency", "iterations", "validation" and so on.
  std::string metric;
  // Empty for a column that is not a measurement.
  std::string unit;
};

// Adds what a line such as "# Datatype: MPI_INT." says, if it is one.
void ReadOsuSetting(absl::string_view line,
                    std::map<std::string, std::string>& parameters);

// The columns of a line such as "# Size  Avg Latency(us)  Iterations", in
// order. Empty if the line is no heading.
std::vector<OsuColumn> ParseOsuColumns(absl::string_view line);

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_READERS_OSU_HEADING_H_
