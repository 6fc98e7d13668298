// The log of Mono's ahead-of-time compiler: the time that each assembly took.
#include <algorithm>
#include <deque>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/match.h"
#include "core/formats/syntax/numbers.h"

namespace benchwatch::formats {
namespace {

class MonoAotReader : public Reader {
 public:
  using Reader::Reader;

  void Read(const Line& line) override {
    static const LazyRE2 kHeader = {
        R"(Mono Ahead of Time compiler - compiling assembly (.+?)(?: \(TaskId:\d+\))?$)"};
    static const LazyRE2 kFailure = {R"(AOT of image (.+) failed)"};
    const absl::string_view text = line.trimmed;
    std::string assembly;
    if (absl::StrContains(text, "JIT time: ")) {
      ReadTimes(line);
    } else if (absl::StrContains(text, "Mono Ahead") &&
               Holds(text, kHeader, &assembly)) {
      Open(assembly, line.number);
    } else if (absl::StrContains(text, "AOT of image ") &&
               Holds(text, kFailure, &assembly)) {
      ReadFailure(assembly, text);
    }
  }

  void Finish() override {
    while (!open_.empty()) DropOldest();
  }

 private:
  struct Header {
    std::string assembly;
    int64_t line;
  };

  static Name TimeOf(const std::string& assembly) {
    return {.benchmark = assembly, .metric = "time", .unit = "ms"};
  }

  // The two streams may spell one path differently.
  static absl::string_view FileName(absl::string_view path) {
    return path.substr(path.find_last_of("/\\") + 1);
  }

  void Open(const std::string& assembly, int64_t line) {
    constexpr size_t kMaxCompilersAtOnce = 256;
    if (failed_early_.erase(FileName(assembly)) > 0) return;
    open_.push_back({assembly, line});
    if (open_.size() > kMaxCompilersAtOnce) DropOldest();
  }

  void DropOldest() {
    out().Warn(open_.front().line, "skipped an assembly that has no times",
               open_.front().assembly);
    open_.pop_front();
  }

  // Standard error is not buffered, so a failure can come before its header.
  void ReadFailure(const std::string& assembly, absl::string_view text) {
    const auto header =
        std::find_if(open_.rbegin(), open_.rend(), [&](const Header& open) {
          return FileName(open.assembly) == FileName(assembly);
        });
    const bool early = header == open_.rend();
    out().AddOutcome(TimeOf(early ? assembly : header->assembly),
                     v1::STATUS_FAILED, text);
    if (early) {
      failed_early_.emplace(FileName(assembly));
    } else {
      open_.erase(std::next(header).base());
    }
  }

  // The line names no assembly, and belongs to the nearest open header.
  void ReadTimes(const Line& line) {
    static const LazyRE2 kTimes = {
        R"(JIT time: (\d+) ms, Generation time: (\d+) ms, Assembly\+Link time: (\d+) ms)"};
    std::string parts[3];
    if (!Holds(line.trimmed, kTimes, &parts[0], &parts[1], &parts[2])) return;
    if (open_.empty()) {
      return out().Warn(line.number, "skipped times that follow no assembly");
    }
    const Name name = TimeOf(open_.back().assembly);
    open_.pop_back();
    const auto add = [&](const Name& series, double value) {
      out().AddTrial(series, {{value, line.number}});
    };
    add(name, ToDouble(parts[0]) + ToDouble(parts[1]) + ToDouble(parts[2]));
    add(name.Auxiliary("jit_time", "ms"), ToDouble(parts[0]));
    add(name.Auxiliary("generation_time", "ms"), ToDouble(parts[1]));
    add(name.Auxiliary("link_time", "ms"), ToDouble(parts[2]));
  }

  std::deque<Header> open_;
  absl::flat_hash_set<std::string> failed_early_;
};

}  // namespace

const LogFormat kMonoAot = {"mono-aot", MakeReader<MonoAotReader>};

}  // namespace benchwatch::formats
