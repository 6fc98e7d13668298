// pyperf's and pyperformance's JSON. Each of its runs is a process, and so a
// trial.
#include <string>

#include "absl/strings/str_cat.h"
#include "core/formats/readers/named_commit.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/json.h"
#include "core/formats/syntax/match.h"

namespace benchwatch::formats {
namespace {

// What all benchmarks have in common is stored once, at the top.
const Json& PyperfMetadata(const Json& root, const Json& benchmark,
                           absl::string_view key) {
  const Json& own = benchmark["metadata"];
  return (own.Has(key) ? own : root["metadata"])[key];
}

void ReadPyperfProvenance(const Json& root, Collector& out) {
  // As in "Linux-6.1.0-13-amd64-x86_64-with-glibc2.36".
  static const LazyRE2 kLinux = {R"(Linux-(.+)-(\w+)-with-.*)"};
  const auto fact = [&root](absl::string_view key) -> const Json& {
    return PyperfMetadata(root, root["benchmarks"].first(), key);
  };
  NoteCommit(fact("commit_id").Text(), fact("commit_date").Text(), out);
  v1::Hardware& hardware = out.hardware();
  hardware.set_cpu_model(fact("cpu_model_name").Text());
  hardware.set_cores(fact("cpu_count").Count());
  if (std::string release, architecture;
      Matches(fact("platform").Text(), kLinux, &release, &architecture)) {
    hardware.set_kernel(absl::StrCat("Linux ", release));
    hardware.set_architecture(architecture);
  }
}

void ReadPyperf(const Json& root, absl::string_view /*text*/, Collector& out) {
  ReadPyperfProvenance(root, out);
  DistinctNames names;
  for (const Json& benchmark : root["benchmarks"].items()) {
    Name name{.benchmark = PyperfMetadata(root, benchmark, "name").Text(),
              .metric = "time",
              .unit = "s"};
    if (name.benchmark.empty()) name.benchmark = out.NameOr("pyperf");
    const std::string unit = PyperfMetadata(root, benchmark, "unit").Text();
    if (unit == "byte") {
      name.metric = "peak_memory";
      name.unit = "B";
    } else if (!unit.empty() && unit != "second") {
      name.metric.clear();
      name.unit = unit == "integer" ? "" : unit;
    }
    name = names.Take(name);
    bool has_values = false;
    for (const Json& run : benchmark["runs"].items()) {
      // A run that only calibrates has neither.
      const Json& values = run[run.Has("samples") ? "samples" : "values"];
      has_values |= out.AddTrial(name, values.ToSamples()) != nullptr;
    }
    if (!has_values) {
      out.AddOutcome(name, v1::STATUS_FAILED, "none of its runs has a value");
    }
  }
}

bool IsPyperf(const Json& root) {
  const Json& run = root["benchmarks"].first()["runs"].first();
  return run.Has("values") || run.Has("warmups") ||
         (run.Has("samples") && root.Has("version"));
}

}  // namespace

const JsonFormat kPyperf = {"pyperf", IsPyperf, ReadPyperf};

}  // namespace benchwatch::formats
