// The names that JMH's results get, in its JSON, in its log and in a data.js.
#ifndef CORE_FORMATS_READERS_JMH_H_
#define CORE_FORMATS_READERS_JMH_H_

#include <cmath>
#include <string>

#include "absl/strings/string_view.h"
#include "core/formats/collector.h"

namespace benchwatch::formats {

// Adds the settings to a name that has the benchmark's own parameters. Either
// may be empty.
inline void AddJmhSettings(const std::string& mode, const std::string& threads,
                           Name& name) {
  const auto add = [&](const std::string& key, const std::string& value) {
    if (value.empty()) return;
    name.parameters[name.parameters.contains(key) ? "jmh." + key : key] = value;
  };
  add("mode", mode);
  if (threads != "1") add("threads", threads);
}

inline constexpr absl::string_view kJmhAllocation = "gc.alloc.rate.norm";

// In whole bytes: JMH's own allocations add a fraction that varies widely.
inline void AddJmhAllocation(const Name& score, Number bytes, Collector& out) {
  out.AddSample(score.Auxiliary("allocated_bytes", "B"),
                {std::round(bytes.value), bytes.line});
}

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_READERS_JMH_H_
