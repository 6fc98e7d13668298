// BenchmarkDotNet's JSON exporters, full and brief.
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/json.h"
#include "core/formats/syntax/match.h"

namespace benchwatch::formats {
namespace {

std::string DotNetName(const Json& row) {
  if (row.Has("FullName")) return row["FullName"].Text();
  std::string name;
  for (const char* key : {"Namespace", "Type", "Method"}) {
    const std::string part = row[key].Text();
    absl::StrAppend(&name, name.empty() || part.empty() ? "" : ".", part);
  }
  const std::string parameters = row["Parameters"].Text();
  return parameters.empty() ? name : absl::StrCat(name, "(", parameters, ")");
}

// From "Type.Method: Job(Settings) [Parameters]". A job without a name of its
// own has a generated one, which is less stable than its settings.
std::string DotNetJob(const Json& row) {
  static const LazyRE2 kJob = {R"(.*?: (.*?)(?: \[.*\])?)"};
  static const LazyRE2 kGenerated = {R"(Job-[A-Z]+\((.*)\))"};
  std::string job;
  std::string settings;
  Matches(row["DisplayInfo"].Text(), kJob, &job);
  return Matches(job, kGenerated, &settings) ? settings : job;
}

void ReadDotNetRow(const Json& row, const Name& name, Collector& out) {
  const Json& statistics = row["Statistics"];
  if (statistics.is_null()) {
    out.AddOutcome(name, v1::STATUS_FAILED);
    return;
  }
  if (!statistics["OriginalValues"].items().empty()) {
    out.AddTrial(name, statistics["OriginalValues"].ToSamples());
  } else if (statistics.Has("Median")) {
    out.AddSummary(name, statistics.NumberAt("Median", out));
    out.AddSummary(name.Auxiliary("mean_time", name.unit),
                   statistics.NumberAt("Mean", out));
  } else {
    out.AddSummary(name, statistics.NumberAt("Mean", out));
  }
  const Json& bytes = row["Memory"]["BytesAllocatedPerOperation"];
  if (!bytes.is_null()) {
    out.AddSummary(name.Auxiliary("allocated_bytes", "B"), bytes.ToNumber(out));
  }
}

void ReadDotNetHost(const Json& host, v1::Hardware& hardware) {
  hardware.set_cpu_model(host["ProcessorName"].Text());
  hardware.set_cores(host["LogicalCoreCount"].Count());
  hardware.set_architecture(host["Architecture"].Text());
  // On Linux this is often just the distribution's name.
  const std::string system = host["OsVersion"].Text();
  if (absl::StrContains(system, "Windows")) hardware.set_kernel("Windows");
  if (absl::StartsWith(system, "macOS")) hardware.set_kernel("Darwin");
  if (absl::StrContains(system, "Linux") ||
      absl::StartsWith(system, "Ubuntu")) {
    hardware.set_kernel("Linux");
  }
}

void ReadBenchmarkDotNet(const Json& root, absl::string_view /*text*/,
                         Collector& out) {
  ReadDotNetHost(root["HostEnvironmentInfo"], out.hardware());
  DistinctNames names;
  for (const Json& row : root["Benchmarks"].items()) {
    Name name{.benchmark = DotNetName(row), .metric = "time", .unit = "ns"};
    if (const std::string job = DotNetJob(row); !job.empty()) {
      name.parameters["job"] = job;
    }
    ReadDotNetRow(row, names.Take(name), out);
  }
}

bool IsBenchmarkDotNet(const Json& root) {
  const Json& rows = root["Benchmarks"];
  return rows.is_array() &&
         (root.Has("HostEnvironmentInfo") || rows.first().Has("Statistics"));
}

}  // namespace

const JsonFormat kBenchmarkDotNet = {"benchmarkdotnet", IsBenchmarkDotNet,
                                     ReadBenchmarkDotNet};

}  // namespace benchwatch::formats
