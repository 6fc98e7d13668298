// vitest bench: --outputJson up to version 4, and --reporter=json from 5. Both
// give milliseconds.
#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/json.h"

namespace benchwatch::formats {
namespace {

constexpr absl::string_view kVitestSeparator = " > ";

// Version 5 gives only absolute paths, which differ from runner to runner. So
// the suite is the file's name without its folder.
Name VitestTime(absl::string_view path, std::string benchmark) {
  return {.suite = std::string(path.substr(path.find_last_of("/\\") + 1)),
          .benchmark = std::move(benchmark),
          .metric = "time",
          .unit = "ms"};
}

std::string WithinVitestGroup(absl::string_view group, const Json& name) {
  return absl::StrCat(group, group.empty() ? "" : kVitestSeparator,
                      name.Text());
}

// Files come in the order in which they finished, which must not decide which
// of two namesakes gets the " #2".
std::vector<const Json*> SortVitestFiles(const Json& files,
                                         absl::string_view path_key) {
  std::vector<const Json*> sorted;
  for (const Json& file : files.items()) sorted.push_back(&file);
  std::ranges::stable_sort(sorted, {}, [path_key](const Json* file) {
    return (*file)[path_key].Text();
  });
  return sorted;
}

// A benchmark that threw has no statistics.
void AddVitestStatistics(const Name& time, const Json& statistics,
                         Collector& out) {
  const Json& median = statistics[statistics.Has("p50") ? "p50" : "median"];
  if (!statistics.Has("mean")) {
    out.AddOutcome(time, v1::STATUS_FAILED);
    return;
  }
  const Number mean = statistics.NumberAt("mean", out);
  if (!statistics["samples"].items().empty()) {
    out.AddTrial(time, statistics["samples"].ToSamples());
  } else {
    out.AddSummary(time, median.is_null() ? mean : median.ToNumber(out));
  }
  out.AddSummary(time.Auxiliary("mean_time", time.unit), mean);
}

void ReadVitestGroups(const Json& file, DistinctNames& names, Collector& out) {
  const std::string path = file["filepath"].Text();
  if (file["groups"].items().empty()) {
    out.Warn(file.line(), "a file has no results, and may have failed to load",
             VitestTime(path, "").suite);
  }
  for (const Json& group : file["groups"].items()) {
    // It starts with the file.
    const std::pair<std::string, std::string> title = absl::StrSplit(
        group["fullName"].Text(), absl::MaxSplits(kVitestSeparator, 1));
    for (const Json& benchmark : group["benchmarks"].items()) {
      const Name time =
          VitestTime(path.empty() ? title.first : path,
                     WithinVitestGroup(title.second, benchmark["name"]));
      AddVitestStatistics(names.Take(time), benchmark, out);
    }
  }
}

// Returns true if the test failed.
bool ReadVitestTest(const std::string& path, const Json& test,
                    DistinctNames& names, Collector& out) {
  std::string title;
  for (const Json& ancestor : test["ancestorTitles"].items()) {
    title = WithinVitestGroup(title, ancestor);
  }
  title = WithinVitestGroup(title, test["title"]);
  for (const Json& benchmark : test["benchmarks"].items()) {
    const std::string group = benchmark["name"].Text() == title
                                  ? title
                                  : WithinVitestGroup(title, benchmark["name"]);
    for (const Json& task : benchmark["tasks"].items()) {
      // That is an earlier run's result, loaded for comparison.
      if (task["fromStore"].is_true()) continue;
      const Name time =
          VitestTime(path, WithinVitestGroup(group, task["name"]));
      AddVitestStatistics(names.Take(time), task["latency"], out);
    }
  }
  const std::string status = test["status"].Text();
  if (status == "passed" || title.empty()) return false;
  // "pending" is a test that was still running.
  const bool failed = status == "failed" || status == "pending";
  out.AddOutcome(names.Take(VitestTime(path, title)),
                 failed ? v1::STATUS_FAILED : v1::STATUS_SKIPPED,
                 test["failureMessages"].first().Text());
  return failed;
}

void ReadVitest(const Json& root, absl::string_view /*text*/, Collector& out) {
  DistinctNames names;
  for (const Json* file : SortVitestFiles(root["files"], "filepath")) {
    ReadVitestGroups(*file, names, out);
  }
  for (const Json* file : SortVitestFiles(root["testResults"], "name")) {
    const std::string path = (*file)["name"].Text();
    bool has_failed_test = false;
    for (const Json& test : (*file)["assertionResults"].items()) {
      has_failed_test |= ReadVitestTest(path, test, names, out);
    }
    if ((*file)["status"].Text() == "failed" && !has_failed_test) {
      out.AddOutcome(VitestTime(path, "vitest"), v1::STATUS_FAILED,
                     (*file)["message"].Text());
    }
  }
}

// Jest and Vitest's ordinary tests write the same report, without benchmarks.
bool HasVitestBenchmarks(const Json& file) {
  return absl::StrContains(VitestTime(file["name"].Text(), "").suite,
                           ".bench") ||
         std::ranges::any_of(file["assertionResults"].items(),
                             [](const Json& test) {
                               return !test["benchmarks"].items().empty();
                             });
}

bool IsVitest(const Json& root) {
  const Json& file = root["files"].first();
  return (file.Has("filepath") && file["groups"].is_array()) ||
         std::ranges::any_of(root["testResults"].items(), HasVitestBenchmarks);
}

}  // namespace

const JsonFormat kVitest = {"vitest", IsVitest, ReadVitest};

}  // namespace benchwatch::formats
