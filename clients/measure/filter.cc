#include "clients/measure/filter.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "clients/measure/command_editor.h"
#include "core/formats/read.h"
#include "core/model/shell_word.h"
#include "re2/re2.h"

namespace benchwatch::measure {
namespace {

// Linux refuses an argument or a variable of 128 KiB. This leaves room for
// escaping and quoting.
constexpr size_t kMaxFilterBytes = 24 << 10;

// Readers number the later benchmarks of one name, as in "sort #2".
std::string WithoutNumber(std::string name) {
  static const LazyRE2 kNumber = {R"( #\d+$)"};
  RE2::Replace(&name, *kNumber, "");
  return name;
}

// RE2::QuoteMeta escapes all punctuation, which std::regex refuses.
std::string EscapeRegex(absl::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (absl::StrContains(R"(\.^$|()[{*+?)", c)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

// Go matches each level of a name by itself. What looked like the number of
// processors may have been the end of the name.
std::string GoPattern(const BenchmarkNames& names) {
  const auto append_level = [](std::string* pattern, absl::string_view level) {
    pattern->append(EscapeRegex(level));
  };
  return absl::StrJoin(
      names, "|", [&](std::string* pattern, const std::string& name) {
        absl::StrAppend(
            pattern, "^",
            absl::StrJoin(absl::StrSplit(name, '/'), "$/^", append_level),
            "(-[0-9]+)?$");
      });
}

void FilterGo(const BenchmarkFilter& filter, Process& process) {
  CommandEditor command(process);
  for (int i = 0; i < command.size(); ++i) {
    for (const std::string flag :
         {"-bench", "--bench", "-test.bench", "--test.bench"}) {
      if (command[i].starts_with(flag + "=")) {
        command.Replace(i, absl::StrCat(flag, "=", GoPattern(filter.kept)));
      } else if (command[i] == flag && i + 1 < command.size()) {
        command.Replace(i + 1, GoPattern(filter.kept));
      }
    }
  }
}

// --deselect leaves the user's own choice of tests in force. It takes a prefix,
// so a test whose name begins that of a kept one has to run too.
void FilterPytest(const BenchmarkFilter& filter, Process& process) {
  const char* inherited = std::getenv("PYTEST_ADDOPTS");
  std::string options = inherited == nullptr ? "" : inherited;
  for (const auto& [file, name] : filter.dropped) {
    const auto next = filter.kept.lower_bound(name);
    if (next != filter.kept.end() && next->starts_with(name)) continue;
    if (options.size() > kMaxFilterBytes) break;
    absl::StrAppend(
        &options, " ",
        model::ShellWord(absl::StrCat("--deselect=", file, "::", name)));
  }
  process.variables.push_back("PYTEST_ADDOPTS=" + options);
}

// Criterion takes one filter, so the new one replaces the user's.
void FilterCriterion(const BenchmarkFilter& filter, Process& process) {
  CommandEditor command(process);
  const std::string pattern = ExactPattern(filter.kept);
  const bool by_cargo = command.Find("cargo").has_value();
  const std::optional<int> start = command.Find(by_cargo ? "bench" : "--bench");
  if (!start) return;
  const std::optional<int> dashes = command.Find("--");
  for (const int place : {*start + 1, dashes.value_or(*start) + 1}) {
    if (place < command.size() && !command[place].starts_with('-')) {
      command.Replace(place, pattern);
      return;
    }
  }
  if (by_cargo && !dashes) command.Append({"--"});
  command.Append({pattern});
}

// JMH runs what any of its filters matches, so a further one must exclude.
void FilterJmh(const BenchmarkFilter& filter, Process& process) {
  CommandEditor command(process);
  if (!command.Find("java")) return;
  BenchmarkNames dropped;
  for (const auto& [suite, name] : filter.dropped) dropped.insert(name);
  const std::string pattern = ExactPattern(dropped);
  if (pattern.size() <= kMaxFilterBytes) command.Append({"-e", pattern});
}

void FilterGoogleBenchmark(const BenchmarkFilter& filter, Process& process) {
  const bool takes_flags =
      CommandEditor(process).FindPrefix("--benchmark_").has_value();
  const std::string pattern = ExactPattern(filter.kept);
  SetGoogleFlag("filter", pattern, process);
  // This also overrides a filter in a script that passes its arguments on.
  if (takes_flags) {
    CommandEditor(process).Append({"--benchmark_filter=" + pattern});
  }
}

BenchmarkNames NamesIn(const v1::Results& reported) {
  BenchmarkList list;
  list.Add(reported);
  return list.names();
}

}  // namespace

void BenchmarkList::Add(const v1::Results& reported) {
  for (const v1::Run& run : reported.runs()) {
    format_ = reported.format();
    for (const v1::Measurement& measurement : run.measurements()) {
      names_.insert(measurement.benchmark());
      with_suites_.emplace(measurement.suite(), measurement.benchmark());
    }
  }
}

BenchmarkFilter BenchmarkList::Only(const BenchmarkNames& wanted) const {
  // The total of a test report is that of all its tests.
  if (formats::IsTestReport(format_)) return {};
  BenchmarkNames stems;
  for (const std::string& name : wanted) stems.insert(WithoutNumber(name));
  BenchmarkFilter filter = {.format = format_};
  for (const auto& [suite, name] : with_suites_) {
    if (stems.contains(WithoutNumber(name))) {
      filter.kept.insert(name);
    } else {
      filter.dropped.emplace(suite, name);
    }
  }
  if (filter.dropped.empty() ||
      ExactPattern(filter.kept).size() > kMaxFilterBytes) {
    return {};
  }
  return filter;
}

void ApplyFilter(const BenchmarkFilter& filter, Process& process) {
  if (filter.empty()) return;
  process.variables.push_back("BENCHWATCH_BENCHMARKS=" +
                              absl::StrJoin(filter.kept, "\n"));
  process.variables.push_back("BENCHWATCH_FILTER=" + ExactPattern(filter.kept));
  const std::string& format = filter.format;
  if (format.starts_with("google-benchmark")) {
    FilterGoogleBenchmark(filter, process);
  } else if (format == "go-bench" || format == "go-json") {
    FilterGo(filter, process);
  } else if (format == "pytest-benchmark") {
    FilterPytest(filter, process);
  } else if (format == "criterion") {
    FilterCriterion(filter, process);
  } else if (format.starts_with("jmh")) {
    FilterJmh(filter, process);
  }
}

bool HasAllKept(const BenchmarkFilter& filter, const v1::Results& reported) {
  return std::ranges::includes(NamesIn(reported), filter.kept);
}

bool LacksAnyDropped(const BenchmarkFilter& filter,
                     const v1::Results& reported) {
  if (filter.empty()) return false;
  const BenchmarkNames names = NamesIn(reported);
  return std::ranges::any_of(filter.dropped, [&](const auto& dropped) {
    return !names.contains(dropped.second);
  });
}

void SetGoogleFlag(const std::string& flag, const std::string& value,
                   Process& process) {
  const std::string argument = "--benchmark_" + flag;
  CommandEditor command(process);
  for (int i = command.size() - 1; i > 0; --i) {
    if (command[i] == argument || command[i].starts_with(argument + "=")) {
      command.Remove(i);
    }
  }
  process.variables.push_back(
      absl::StrCat("BENCHMARK_", absl::AsciiStrToUpper(flag), "=", value));
}

std::string ExactPattern(const BenchmarkNames& names) {
  std::set<std::string> escaped;
  for (const std::string& name : names) {
    escaped.insert({EscapeRegex(name), EscapeRegex(WithoutNumber(name))});
  }
  return absl::StrCat("^(", absl::StrJoin(escaped, "|"), ")$");
}

}  // namespace benchwatch::measure
