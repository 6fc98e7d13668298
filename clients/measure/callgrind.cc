#include "clients/measure/callgrind.h"

#include <cstdint>
#include <fstream>
#include <map>
#include <ranges>
#include <system_error>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "clients/measure/capture.h"
#include "core/formats/syntax/match.h"
#include "core/model/status_macros.h"

namespace benchwatch::measure {
namespace {

// Google Benchmark calls these before and after `for (auto _ : state)`.
constexpr char kAfterLoopStart[] =
    "--dump-after=benchmark::State::StartKeepRunning()";
constexpr char kBeforeLoopEnd[] =
    "--dump-before=benchmark::State::FinishKeepRunning()";

// The rest of the dump's first line that starts with `key`.
std::string FieldOfDump(const std::filesystem::path& dump,
                        absl::string_view key) {
  std::ifstream file(dump);
  for (std::string line; std::getline(file, line);) {
    absl::string_view text = line;
    if (absl::ConsumePrefix(&text, key)) return std::string(text);
  }
  return "";
}

std::vector<std::filesystem::path> FilesIn(
    const std::filesystem::path& folder) {
  std::error_code ignored;
  return {std::filesystem::directory_iterator(folder, ignored), {}};
}

}  // namespace

double CountInstructions(const Dumps& dumps) {
  double sum = 0;
  for (const std::filesystem::path& dump : dumps) {
    // Instructions are the first of the events.
    const std::string totals = FieldOfDump(dump, "totals: ");
    uint64_t count = 0;
    if (absl::SimpleAtoi(totals.substr(0, totals.find(' ')), &count)) {
      sum += static_cast<double>(count);
    }
  }
  return sum;
}

absl::StatusOr<Callgrind> Callgrind::Wrap(Scope scope, TrialPlan& plan) {
  ASSIGN_OR_RETURN(TemporaryFolder folder, TemporaryFolder::Create());
  const std::string place =
      absl::StrReplaceAll(folder.path().string(), {{"%", "%%"}});
  std::vector<std::string> words = {
      "valgrind",
      "--command-line-only=yes",
      "--tool=callgrind",
      "--quiet",
      "--vgdb=no",
      "--trace-children=yes",
      absl::StrCat("--log-file=", place, "/log-%p"),
      absl::StrCat("--callgrind-out-file=", place, "/dump-%p")};
  if (scope == Scope::kLoops) {
    words.insert(words.end(), {kAfterLoopStart, kBeforeLoopEnd});
  } else {
    // A child would count its parent's past again, and exec would forget it.
    // Cachegrind is faster, but has no remedy for either.
    for (const char* function : {"fork", "vfork", "posix_spawn*", "execve"}) {
      words.push_back(absl::StrCat("--dump-before=", function));
    }
  }
  if (plan.process.hindered) {
    // Valgrind cannot simulate the real caches of every processor.
    words.insert(words.end(),
                 {"--cache-sim=yes", "--branch-sim=yes", "--I1=32768,8,64",
                  "--D1=32768,8,64", "--LL=8388608,16,64"});
  }
  words.emplace_back("--");
  plan.wrapper = std::move(words);
  return Callgrind(std::move(folder));
}

Dumps Callgrind::AllDumps() const {
  Dumps dumps = FilesIn(folder_.path());
  std::erase_if(dumps, [](const std::filesystem::path& file) {
    std::error_code ignored;
    return !file.filename().string().starts_with("dump-") ||
           std::filesystem::is_empty(file, ignored);
  });
  return dumps;
}

Dumps Callgrind::DumpsOfLastLoop(int threads) const {
  static const LazyRE2 kNumbered = {R"(dump-(\d+)\.(\d+))"};
  std::map<std::pair<int64_t, int64_t>, std::filesystem::path> in_order;
  for (const std::filesystem::path& dump : AllDumps()) {
    std::pair<int64_t, int64_t> place;
    if (formats::Matches(dump.filename().string(), kNumbered, &place.first,
                         &place.second)) {
      in_order[place] = dump;
    }
  }
  // Each thread dumps twice. The first of those dumps holds the set-up.
  Dumps loop;
  for (const auto& [place, dump] : std::views::reverse(in_order)) {
    if (std::ssize(loop) == 2 * threads - 1) {
      const bool is_start =
          FieldOfDump(dump, "desc: Trigger: ") == kAfterLoopStart;
      return is_start ? loop : Dumps();
    }
    loop.push_back(dump);
  }
  return {};
}

std::string Callgrind::Messages() const {
  Tail tail;
  for (const std::filesystem::path& path : FilesIn(folder_.path())) {
    if (!path.filename().string().starts_with("log-")) continue;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) tail.Append(line + "\n");
  }
  return tail.Text();
}

}  // namespace benchwatch::measure
