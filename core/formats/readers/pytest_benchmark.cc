// pytest-benchmark's --benchmark-json and --benchmark-save.
#include <string>

#include "core/formats/readers/named_commit.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/json.h"

namespace benchwatch::formats {
namespace {

void ReadPytestMachine(const Json& machine, v1::Hardware& hardware) {
  const Json& cpu = machine["cpu"];
  hardware.set_cpu_model(
      cpu[cpu.Has("brand_raw") ? "brand_raw" : "brand"].Text());
  hardware.set_cores(cpu["count"].Count());
  hardware.set_architecture(machine["machine"].Text());
  if (machine.Has("system")) {
    hardware.set_kernel(machine["system"].Text() + " " +
                        machine["release"].Text());
  }
}

void ReadPytestCommit(const Json& commit, Collector& out) {
  if (NoteCommit(commit["id"].Text(), commit["time"].Text(), out) &&
      commit["dirty"].is_true()) {
    out.CurrentRun().set_dirty(true);
    out.Warn(commit.line(),
             "measured with uncommitted changes, so it enters no history");
  }
}

void ReadPytestBenchmark(const Json& root, absl::string_view /*text*/,
                         Collector& out) {
  ReadPytestMachine(root["machine_info"], out.hardware());
  if (out.options().in_history) ReadPytestCommit(root["commit_info"], out);
  DistinctNames names;
  for (const Json& row : root["benchmarks"].items()) {
    Name name{
        .benchmark = row[row.Has("fullname") ? "fullname" : "name"].Text(),
        .metric = "time",
        .unit = "s"};
    if (const size_t end = name.benchmark.find("::");
        end != std::string::npos) {
      name.suite = name.benchmark.substr(0, end);
      name.benchmark.erase(0, end + 2);
    }
    name = names.Take(name);
    const Json& stats = row.Has("stats") ? row["stats"] : row;
    if (stats["data"].items().empty()) {
      out.AddSummary(
          name, stats.NumberAt(stats.Has("median") ? "median" : "mean", out));
    } else {
      out.AddTrial(name, stats["data"].ToSamples());
    }
  }
}

bool IsPytestBenchmark(const Json& root) {
  const Json& rows = root["benchmarks"];
  // CodSpeed's reports have "stats" too, and an "instrument".
  return rows.is_array() && !root.Has("instrument") &&
         (root.Has("machine_info") || rows.first()["stats"].is_object());
}

}  // namespace

const JsonFormat kPytestBenchmark = {"pytest-benchmark", IsPytestBenchmark,
                                     ReadPytestBenchmark};

}  // namespace benchwatch::formats
