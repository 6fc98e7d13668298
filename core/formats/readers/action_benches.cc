#include "core/formats/readers/action_benches.h"

#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/formats/readers/go_names.h"
#include "core/formats/readers/jmh.h"
#include "core/formats/syntax/match.h"
#include "core/formats/syntax/numbers.h"

namespace benchwatch::formats {
namespace {

// The action's suite stays in front, as two may hold the same benchmarks.
std::string WithinSuite(const Name& shared, const std::string& inner) {
  return inner.empty() ? shared.suite : absl::StrCat(shared.suite, "/", inner);
}

// Versions of the action give "NAME" with the rest of Go's line for its unit,
// or "NAME - UNIT" for each metric, or both.
void ReadActionGo(const Json& benches, const Name& shared, Collector& out) {
  static const LazyRE2 kName = {R"((\S+)(?: \((\S+)\))?( - \S+)?)"};
  static const LazyRE2 kProcs = {R"((\d+) procs)"};
  absl::flat_hash_set<std::string> names;
  for (const Json& bench : benches.items()) names.insert(bench["name"].Text());
  for (const Json& bench : benches.items()) {
    const std::string title = bench["name"].Text();
    const std::string rest = bench["unit"].Text();
    std::vector<absl::string_view> words =
        absl::StrSplit(rest, absl::ByAnyChar(" \t"), absl::SkipEmpty());
    if (words.empty()) words = {""};
    if (names.contains(absl::StrCat(title, " - ", words[0]))) continue;
    std::string printed = title;
    std::string package;
    std::string procs;
    Matches(title, kName, &printed, &package);
    if (Holds(bench["extra"].Text(), kProcs, &procs)) printed += "-" + procs;
    Name time = GoTime(WithinSuite(shared, package), printed);
    if (absl::EndsWith(words[0], "s/op") && words[0].size() <= 5) {
      time.unit = std::string(words[0]);
      words[0] = "ns/op";
    }
    out.AddSample(GoMetric(time, words[0]), bench.NumberAt("value", out));
    for (size_t i = 1; i + 1 < words.size(); i += 2) {
      if (names.contains(absl::StrCat(title, " - ", words[i + 1]))) continue;
      out.AddSample(GoMetric(time, words[i + 1]),
                    {ToDouble(words[i]), bench.line()});
    }
  }
}

// Repetitions share a name, and are followed by aggregates.
void ReadActionGoogle(const Json& benches, const Name& shared, Collector& out) {
  static const LazyRE2 kAggregate = {"(.+)_(mean|median|stddev|cv|BigO|RMS)"};
  static const LazyRE2 kCpu = {R"(cpu: (\S+) (\w+))"};
  absl::flat_hash_set<std::string> titles;
  for (const Json& bench : benches.items()) titles.insert(bench["name"].Text());
  DistinctNames names;
  for (const Json& bench : benches.items()) {
    Name name{.suite = shared.suite,
              .benchmark = bench["name"].Text(),
              .metric = "real_time",
              .unit = bench["unit"].Text()};
    std::string stem;
    std::string aggregate;
    if (Matches(name.benchmark, kAggregate, &stem, &aggregate) &&
        (titles.contains(stem + "_stddev") || titles.contains(stem + "_RMS"))) {
      const bool has_median = titles.contains(stem + "_median");
      if (titles.contains(stem) ||
          aggregate != (has_median ? "median" : "mean")) {
        continue;
      }
      name.benchmark = stem;
    } else if (!titles.contains(name.benchmark + "_mean")) {
      name = names.Take(name);
    }
    out.AddSample(name, bench.NumberAt("value", out));
    std::string cpu;
    std::string unit;
    if (Holds(bench["extra"].Text(), kCpu, &cpu, &unit)) {
      out.AddSample(name.Auxiliary("cpu_time", unit),
                    {ToDouble(cpu), bench.line()});
    }
  }
}

// The action keeps calls a second, which is one over the mean.
void RestorePytest(Name& name, Number& number) {
  if (const size_t end = name.benchmark.find("::"); end != std::string::npos) {
    name.suite = WithinSuite(name, name.benchmark.substr(0, end));
    name.benchmark.erase(0, end + 2);
  }
  name.metric = "time";
  if (name.unit != "iter/sec") return;
  name.unit = "s";
  number.value = 1 / number.value;
}

// The action drops the mode, which the unit settles only for throughput.
void RestoreJmh(const Json& bench, Name& name) {
  static const LazyRE2 kParameters = {R"((\S+) \( (\{.*\}) \))"};
  static const LazyRE2 kThreads = {R"(threads: (\d+))"};
  std::string stem;
  std::string text;
  if (Matches(name.benchmark, kParameters, &stem, &text)) {
    if (const auto parameters = Json::Parse(text, 1); parameters.ok()) {
      name.benchmark = stem;
      for (const auto& [key, value] : parameters->members()) {
        name.parameters[key] = value.Text();
      }
    }
  }
  std::string threads;
  Holds(bench["extra"].Text(), kThreads, &threads);
  AddJmhSettings(absl::StartsWith(name.unit, "ops/") ? "thrpt" : "", threads,
                 name);
  name.metric = "score";
}

}  // namespace

void ReadActionBenches(absl::string_view tool, const Json& benches,
                       const Name& shared, Collector& out) {
  if (tool == "go") return ReadActionGo(benches, shared, out);
  if (tool == "googlecpp") return ReadActionGoogle(benches, shared, out);
  DistinctNames names;
  for (const Json& bench : benches.items()) {
    Name name = shared;
    name.benchmark = bench["name"].Text();
    name.unit = bench["unit"].Text();
    Number number = bench.NumberAt("value", out);
    if (tool == "pytest") {
      RestorePytest(name, number);
    } else if (tool == "jmh") {
      RestoreJmh(bench, name);
    } else if (tool == "cargo" || tool == "catch2" ||
               tool == "benchmarkdotnet" || tool == "julia") {
      name.metric = "time";
    } else if (tool == "benchmarkjs") {
      name.metric = "throughput";
    }
    out.AddSummary(names.Take(name), number);
  }
}

}  // namespace benchwatch::formats
