// Ninja's .ninja_log: how long each command took when it last ran.
#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "core/formats/registry.h"
#include "core/model/validate.h"

namespace benchwatch::formats {
namespace {

bool IsAbsolutePath(absl::string_view path) {
  return absl::StartsWith(path, "/") || (path.size() > 1 && path[1] == ':');
}

class NinjaLogReader : public Reader {
 public:
  using Reader::Reader;

  void Read(const Line& line) override {
    if (absl::StartsWith(line.trimmed, "# ninja log v")) {
      recognised_ = true;
    } else if (recognised_ && !line.trimmed.empty()) {
      ReadEntry(line);
    }
  }

  // A command with several outputs has a line for each, and is counted once:
  // under the first by name, as Ninja reorders lines when it compacts its log.
  void Finish() override {
    std::map<std::tuple<int64_t, int64_t, std::string>, std::string> commands;
    for (const auto& [output, entry] : by_output_) {
      std::string& name = commands[{entry.end, entry.start, entry.hash}];
      if (name.empty() || std::tuple(IsAbsolutePath(output), output) <
                              std::tuple(IsAbsolutePath(name), name)) {
        name = output;
      }
    }
    for (const auto& [command, output] : commands) {
      const Entry& entry = by_output_[output];
      out().AddTrial(
          {.benchmark = output, .metric = "time", .unit = "ms"},
          {{static_cast<double>(entry.end - entry.start), entry.line}});
    }
  }

 private:
  struct Entry {
    int64_t start = 0;
    int64_t end = 0;
    std::string hash;
    int64_t line = 0;
  };

  void ReadEntry(const Line& line) {
    const std::vector<absl::string_view> fields =
        absl::StrSplit(line.trimmed, absl::MaxSplits('\t', 4));
    Entry entry{.line = line.number};
    if (fields.size() < 5 || !absl::SimpleAtoi(fields[0], &entry.start) ||
        !absl::SimpleAtoi(fields[1], &entry.end) || entry.start < 0 ||
        entry.end < entry.start || fields[3].empty()) {
      return out().Warn(line.number, "skipped a line that is no entry");
    }
    entry.hash = std::string(fields[4]);
    Entry& known = by_output_[fields[3]];
    if (known.line != 0) {
      out().Warn(known.line, "skipped an earlier build of an output",
                 fields[3]);
    }
    known = std::move(entry);
    if (by_output_.size() > model::kMaxMeasurements) {
      out().Refuse(line.number, "outputs", model::kMaxMeasurements);
    }
  }

  // With --format, the heading may be missing.
  bool recognised_ = !out().options().format.empty();
  absl::flat_hash_map<std::string, Entry> by_output_;
};

}  // namespace

const LogFormat kNinjaLog = {"ninja-log", MakeReader<NinjaLogReader>};

}  // namespace benchwatch::formats
