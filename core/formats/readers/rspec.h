// The names that RSpec's text and JSON reports share.
#ifndef CORE_FORMATS_READERS_RSPEC_H_
#define CORE_FORMATS_READERS_RSPEC_H_

#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "core/formats/collector.h"

namespace benchwatch::formats {

inline Name RspecExampleName(absl::string_view file,
                             absl::string_view description) {
  return {.suite = std::string(absl::StripPrefix(file, "./")),
          .benchmark = std::string(absl::StripAsciiWhitespace(description)),
          .metric = "time",
          .unit = "s"};
}

// The total has a metric of its own, so that it is not summed with its parts.
inline Name RspecTotalName(const Collector& out) {
  return {
      .benchmark = out.NameOr("rspec"), .metric = "total_time", .unit = "s"};
}

inline constexpr absl::string_view kRspecErrorOutside =
    "an error occurred outside of examples";

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_READERS_RSPEC_H_
