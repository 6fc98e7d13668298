#include "core/formats/readers/go_names.h"

#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/formats/syntax/match.h"

namespace benchwatch::formats {
namespace {

bool IsUsualProcessorCount(int count) {
  return count >= 2 && (count <= 32 || (count <= 96 && count % 4 == 0) ||
                        (count <= 448 && count % 8 == 0));
}

}  // namespace

// Go appends nothing on one processor, and a sub-benchmark's own name can end
// in a number. The line alone decides, so that a name is the same in any file.
// A wrong guess still keeps the number, and so pools nothing.
Name GoTime(absl::string_view package, absl::string_view printed) {
  static const LazyRE2 kNumbered = {R"((.+)-([1-9]\d{0,3}))"};
  Name name{.suite = std::string(package),
            .benchmark = std::string(printed),
            .metric = "time",
            .unit = "ns/op"};
  std::string stem;
  int count = 0;
  if (Matches(printed, kNumbered, &stem, &count) &&
      (!absl::StrContains(stem, '/') || IsUsualProcessorCount(count))) {
    name.benchmark = stem;
    name.parameters["procs"] = absl::StrCat(count);
  }
  return name;
}

Name GoMetric(const Name& time, absl::string_view unit) {
  if (unit == "ns/op") return time;
  if (unit == "MB/s") return time.Auxiliary("throughput", unit);
  if (unit == "B/op") return time.Auxiliary("allocated_bytes", unit);
  return time.Auxiliary(unit == "allocs/op" ? "allocations" : unit, unit);
}

}  // namespace benchwatch::formats
